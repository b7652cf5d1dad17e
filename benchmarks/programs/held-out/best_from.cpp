#include <algorithm>
#include <array>
#include <iostream>
#include <map>
using namespace std;

typedef array<int, 4> Pieces;
const int FIN = 32;
const int NEG = -100000;

int val[33] = {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32,
               34, 36, 38, 40, 13, 16, 19, 25, 22, 24, 28, 27, 26, 30, 35, 0};
int nxt[33] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17,
               18, 19, 20, 32, 22, 23, 24, 30, 26, 24, 28, 29, 24, 31, 20, 32};
int roll[10];
map<Pieces, int> memo[10];

int firstStep(int p) {
    if (p == 5) return 21;
    if (p == 10) return 25;
    if (p == 15) return 27;
    return nxt[p];
}

int f(int t, Pieces a) {
    if (t == 10) return 0;
    sort(a.begin(), a.end());
    auto &seen = memo[t];
    if (seen.count(a)) return seen[a];

    int ret = NEG;
    for (int i = 0; i < 4; i++) {
        if (a[i] == FIN) continue;
        int p = firstStep(a[i]);
        for (int k = 1; k < roll[t]; k++) p = nxt[p];
        if (p != FIN && find(a.begin(), a.end(), p) != a.end()) continue;
        Pieces b = a;
        b[i] = p;
        ret = max(ret, val[p] + f(t + 1, b));
    }
    return seen[a] = ret;
}

int main() {
    for (int i = 0; i < 10; i++) cin >> roll[i];
    cout << f(0, {0, 0, 0, 0}) << "\n";
}
