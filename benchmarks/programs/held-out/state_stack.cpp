#include <iostream>
#include <stack>
using namespace std;

struct State {
    int y[4], x[4];
    int depth, score;
};

// Row 0 is the ring, rows 1 to 3 the shortcuts, row 4 the way from the centre, row 5 the goal.
int board[5][20] = {
    {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38},
    {13, 16, 19},
    {22, 24},
    {28, 27, 26},
    {25, 30, 35, 40},
};
int len[5] = {20, 3, 2, 3, 4};

void walk(int &y, int &x, int n) {
    if (y == 0 && x > 0 && x % 5 == 0) {
        y = x / 5;
        x = -1;
    }
    x += n;
    if (y == 0 && x >= len[0]) {
        x = x - len[0] + 3;
        y = 4;
    } else if (y >= 1 && y <= 3 && x >= len[y]) {
        x -= len[y];
        y = 4;
    }
    if (y == 4 && x >= len[4]) y = 5;
}

int main() {
    int arr[10];
    for (int i = 0; i < 10; i++) cin >> arr[i];

    int answer = 0;
    stack<State> st;
    st.push(State{});
    while (!st.empty()) {
        State now = st.top();
        st.pop();
        if (now.depth == 10) {
            if (answer < now.score) answer = now.score;
            continue;
        }
        for (int m = 0; m < 4; m++) {
            if (now.y[m] == 5) continue;
            State nxt = now;
            walk(nxt.y[m], nxt.x[m], arr[now.depth]);
            nxt.depth++;
            if (nxt.y[m] != 5) {
                bool crash = false;
                for (int o = 0; o < 4; o++) {
                    if (now.y[o] == nxt.y[m] && now.x[o] == nxt.x[m]) crash = true;
                }
                if (crash) continue;
                nxt.score += board[nxt.y[m]][nxt.x[m]];
            }
            st.push(nxt);
        }
    }
    cout << answer << endl;
}
