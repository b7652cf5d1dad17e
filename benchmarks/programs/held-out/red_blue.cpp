#include <iostream>
#include <algorithm>
using namespace std;

const int GOAL = 21;
int yut[10], mal[4], red[33], blue[33], point[33];
bool taken[33];
int ans;

void init() {
    for (int i = 0; i <= 20; i++) {
        red[i] = i + 1;
        point[i] = i * 2;
    }
    red[GOAL] = GOAL;
    for (int i = 22; i < 32; i++) red[i] = i + 1;
    red[24] = 30;
    red[26] = 30;
    red[32] = 20;

    blue[5] = 22;
    blue[10] = 25;
    blue[15] = 27;

    point[22] = 13; point[23] = 16; point[24] = 19;
    point[25] = 22; point[26] = 24;
    point[27] = 28; point[28] = 27; point[29] = 26;
    point[30] = 25; point[31] = 30; point[32] = 35;
}

void dfs(int cnt, int sum) {
    if (cnt == 10) {
        ans = max(ans, sum);
        return;
    }
    for (int i = 0; i < 4; i++) {
        int prev = mal[i];
        if (prev == GOAL) continue;
        int cur = prev;
        int left = yut[cnt];
        if (blue[cur] != 0) {
            cur = blue[cur];
            left--;
        }
        while (left--) cur = red[cur];
        if (cur != GOAL && taken[cur]) continue;

        taken[prev] = false;
        taken[cur] = true;
        mal[i] = cur;
        dfs(cnt + 1, sum + point[cur]);
        mal[i] = prev;
        taken[cur] = false;
        taken[prev] = true;
    }
}

int main() {
    for (int i = 0; i < 10; i++) cin >> yut[i];
    init();
    dfs(0, 0);
    cout << ans << '\n';
    return 0;
}
