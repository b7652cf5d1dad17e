// Passes the four samples, and is wrong on 127 inputs. `yutnori check examples/wrong.cpp` says why.
#include <algorithm>
#include <iostream>

const int FINISH = 21;
const int score[33] = {0,  2,  4,  6,  8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32,
                       34, 36, 38, 40, 0, 13, 16, 19, 22, 24, 28, 27, 26, 25, 30, 35};
const int red[33] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17,
                     18, 19, 20, 21, 21, 23, 24, 30, 26, 30, 28, 29, 30, 31, 32, 20};
int dice[10], piece[4];

int search(int turn) {
    if (turn == 10) return 0;
    int best = 0;
    for (int i = 0; i < 4; i++) {
        int from = piece[i];
        if (std::count(piece, piece + i, from)) continue;
        int to = from == 5 ? 22 : from == 10 ? 25 : from == 15 ? 27 : red[from];
        for (int step = 1; step < dice[turn]; step++) to = red[to];
        if (to != FINISH && std::count(piece, piece + 4, to)) continue;
        piece[i] = to;
        best = std::max(best, score[to] + search(turn + 1));
        piece[i] = from;
    }
    return best;
}

int main() {
    for (int &die : dice) std::cin >> die;
    std::cout << search(0) << '\n';
}
