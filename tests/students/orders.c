/* A right solution that lists the orders of pieces, and scores a move before it tests it. */
#include <stdio.h>

int red[33] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17,
               18, 19, 20, 21, 21, 23, 24, 30, 26, 30, 28, 29, 30, 31, 32, 20};
int score[33] = {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32,
                 34, 36, 38, 40, 0,  13, 16, 19, 22, 24, 28, 27, 26, 25, 30, 35};
int dice[10];

int play(int order) {
    int at[4] = {0}, sum = 0;
    for (int turn = 0; turn < 10; turn++) {
        int who = turn ? order >> 2 * (9 - turn) & 3 : 0, from = at[who];
        if (from == 21) return 0;
        int to = from == 5 ? 22 : from == 10 ? 25 : from == 15 ? 27 : red[from];
        for (int step = 1; step < dice[turn]; step++) to = red[to];
        sum += score[to];
        for (int other = 0; other < 4; other++)
            if (to != 21 && at[other] == to) return 0;
        at[who] = to;
    }
    return sum;
}

int main(void) {
    int best = 0;
    for (int i = 0; i < 10; i++) scanf("%d", &dice[i]);
    for (int order = 0; order < 1 << 17; order++) {
        int sum = play(order);
        if (sum > best) best = sum;
    }
    printf("%d\n", best);
}
