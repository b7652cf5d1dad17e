/* A right solution with one list of scores per lane. */
#include <stdio.h>

int road[4][21] = {
    {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40},
    {10, 13, 16, 19, 25, 30, 35, 40},
    {20, 22, 24, 25, 30, 35, 40},
    {30, 28, 27, 26, 25, 30, 35, 40}};
int len[4] = {21, 8, 7, 8};
int dice[10], lane[4], at[4];

int same(int l1, int p1, int l2, int p2) {
    if (p2 >= len[l2]) return 0;
    if (l1 == l2) return p1 == p2;
    if (road[l1][p1] == 40 && road[l2][p2] == 40) return 1;
    return l1 && l2 && len[l1] - p1 <= 4 && len[l1] - p1 == len[l2] - p2;
}

int go(int turn) {
    if (turn == 10) return 0;
    int best = -1000;
    for (int i = 0; i < 4; i++) {
        int l = lane[i], p = at[i], nl = l, np = p + dice[turn], ok = 1;
        if (p >= len[l]) continue;
        if (l == 0 && np % 5 == 0 && np <= 15) nl = np / 5, np = 0;
        for (int j = 0; j < 4 && np < len[nl]; j++)
            if (j != i && same(nl, np, lane[j], at[j])) ok = 0;
        if (ok) {
            lane[i] = nl, at[i] = np;
            int sum = (np < len[nl] ? road[nl][np] : 0) + go(turn + 1);
            if (sum > best) best = sum;
            lane[i] = l, at[i] = p;
        }
        if (l == 0 && p == 0) break;
    }
    return best;
}

int main(void) {
    for (int i = 0; i < 10; i++) scanf("%d", &dice[i]);
    printf("%d\n", go(0));
    return 0;
}
