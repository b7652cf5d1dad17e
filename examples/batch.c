/* Answers line after line until its input ends: yutnori prove examples/batch.c --batch
 * It tries every play, and gives one up when even 40 a move could not beat the best so far. */
#include <stdio.h>

enum { FINISH = 32 };
/* Squares 0 to 20 are the start and the ring; the shortcuts follow, then 25, 30 and 35. */
static const int score[33] = {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32,
                              34, 36, 38, 40, 13, 16, 19, 22, 24, 28, 27, 26, 25, 30, 35, 0};
static int target[33][6], dice[10], piece[4], taken[33], best;

static int step(int square, int first) {
    if (first && square == 5) return 21;
    if (first && square == 10) return 24;
    if (first && square == 15) return 26;
    if (square == 23 || square == 25) return 29;
    if (square == 31) return 20;
    return square == 20 || square == FINISH ? FINISH : square + 1;
}

static void search(int turn, int total) {
    if (total + 40 * (10 - turn) <= best) return;
    if (turn == 10) {
        best = total;
        return;
    }
    for (int i = 0; i < 4; i++) {
        int from = piece[i], to = target[from][dice[turn]];
        if (from != FINISH && (to == FINISH || !taken[to])) {
            taken[from] = 0, taken[to] = 1, piece[i] = to;
            search(turn + 1, total + score[to]);
            taken[to] = 0, taken[from] = 1, piece[i] = from;
        }
        if (from == 0) break; /* The pieces that are still on the start are all alike. */
    }
}

int main(void) {
    for (int square = 0; square <= FINISH; square++)
        for (int die = 1, at = square; die <= 5; die++) target[square][die] = at = step(at, die == 1);
    for (;;) {
        for (int i = 0; i < 10; i++)
            if (scanf("%d", &dice[i]) != 1) return 0;
        best = 0;
        search(0, 0);
        printf("%d\n", best);
    }
}
