#include <cstdio>
#include <map>
#include <vector>
using namespace std;

// A square is named by its number, plus 100 if it is inside the ring.
const int OUT = -1;
map<int, int> nextOf, turnOf;
int num[10];

void chain(vector<int> v) {
    for (size_t i = 0; i + 1 < v.size(); i++) nextOf[v[i]] = v[i + 1];
}

int play(int bits) {
    vector<int> order;
    for (int t = 0; t < 10; t++) {
        order.push_back(bits & 3);
        bits >>= 2;
    }
    vector<int> where(4, 0);
    map<int, int> count;
    int score = 0;
    for (int t = 0; t < 10; t++) {
        int who = order[t];
        int at = where[who];
        if (at == OUT) return 0;
        count[at]--;
        for (int step = 0; step < num[t] && at != OUT; step++) {
            if (step == 0 && turnOf.count(at)) at = turnOf[at];
            else at = nextOf[at];
        }
        where[who] = at;
        if (at == OUT) continue;
        if (count[at] > 0) return 0;
        count[at]++;
        score += at % 100;
    }
    return score;
}

int main() {
    for (int i = 0; i < 10; i++) scanf("%d", num + i);
    for (int v = 0; v < 40; v += 2) nextOf[v] = v + 2;
    chain({113, 116, 119, 125});
    chain({122, 124, 125});
    chain({128, 127, 126, 125});
    chain({125, 130, 135, 40, OUT});
    turnOf[10] = 113;
    turnOf[20] = 122;
    turnOf[30] = 128;

    int best = 0;
    for (int bits = 0; bits < (1 << 20); bits++) {
        int got = play(bits);
        if (got > best) best = got;
    }
    printf("%d\n", best);
}
