import sys
from copy import deepcopy

outer = list(range(0, 41, 2))
tail = [25, 30, 35, 40]
paths = [
    outer,
    [*outer[:6], 13, 16, 19, *tail],
    [*outer[:11], 22, 24, *tail],
    [*outer[:16], 28, 27, 26, *tail],
]


def is_same(a, b):
    if a == b:
        return True
    number = paths[a[0]][a[1]]
    if number != paths[b[0]][b[1]]:
        return False
    if number == 30:
        return [3, 15] not in (a, b)
    return number in (25, 35, 40)


def backtrack(depth, horses, score):
    global answer
    if depth == 10:
        answer = max(answer, score)
        return
    for i in range(4):
        if horses[i] is None:
            continue
        moved = deepcopy(horses)
        path, pos = moved[i]
        pos += dices[depth]
        if pos >= len(paths[path]):
            moved[i] = None
            backtrack(depth + 1, moved, score)
            continue
        if path == 0 and pos in (5, 10, 15):
            path = pos // 5
        moved[i] = [path, pos]
        if any(other is not None and is_same(moved[i], other) for other in horses):
            continue
        backtrack(depth + 1, moved, score + paths[path][pos])


dices = list(map(int, sys.stdin.readline().split()))
answer = 0
# The first die may as well go to the first horse.
first = [1, 5] if dices[0] == 5 else [0, dices[0]]
backtrack(1, [first, [0, 0], [0, 0], [0, 0]], dices[0] * 2)
print(answer)
