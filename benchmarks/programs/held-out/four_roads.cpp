#include <bits/stdc++.h>
using namespace std;

struct Horse {
    int road, idx;
    bool done;
};

vector<int> road[4] = {
    {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40},
    {10, 13, 16, 19, 25, 30, 35, 40},
    {20, 22, 24, 25, 30, 35, 40},
    {30, 28, 27, 26, 25, 30, 35, 40},
};
Horse h[4];
int dice[10];
int result = 0;

int remain(const Horse &a) { return (int)road[a.road].size() - a.idx; }

bool same(const Horse &a, const Horse &b) {
    if (a.road == b.road) return a.idx == b.idx;
    if (remain(a) == 1 && remain(b) == 1) return true;
    if (a.road == 0 || b.road == 0) return false;
    return remain(a) == remain(b) && remain(a) <= 4;
}

void go(int turn, int total) {
    if (turn == 10) {
        if (total > result) result = total;
        return;
    }
    for (int k = 0; k < 4; k++) {
        if (h[k].done) continue;
        Horse backup = h[k];
        Horse nx = h[k];
        nx.idx += dice[turn];
        int gain = 0;
        if (remain(nx) <= 0) {
            nx.done = true;
        } else {
            gain = road[nx.road][nx.idx];
            if (nx.road == 0 && gain % 10 == 0 && gain != 40) {
                nx.road = gain / 10;
                nx.idx = 0;
            }
            bool ok = true;
            for (int j = 0; j < 4; j++) {
                if (j == k || h[j].done) continue;
                if (same(nx, h[j])) ok = false;
            }
            if (!ok) continue;
        }
        h[k] = nx;
        go(turn + 1, total + gain);
        h[k] = backup;
    }
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    for (int &d : dice) cin >> d;
    go(0, 0);
    cout << result;
}
