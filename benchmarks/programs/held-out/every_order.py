from itertools import product

route = [
    [*range(21)],
    [5, 21, 22, 23, 29, 30, 31, 20],
    [10, 24, 25, 29, 30, 31, 20],
    [15, 26, 27, 28, 29, 30, 31, 20],
]
points = [2 * n for n in range(21)] + [13, 16, 19, 22, 24, 28, 27, 26, 25, 30, 35]
corner = {5: 1, 10: 2, 15: 3}


def simulate(order):
    lane = [0, 0, 0, 0]
    step = [0, 0, 0, 0]
    cell = [0, 0, 0, 0]
    total = 0
    for turn in range(10):
        n = order[turn]
        if cell[n] == -1:
            return 0
        step[n] += numbers[turn]
        if step[n] >= len(route[lane[n]]):
            cell[n] = -1
            continue
        target = route[lane[n]][step[n]]
        if target in cell:
            return 0
        cell[n] = target
        total += points[target]
        if target in corner:
            lane[n] = corner[target]
            step[n] = 0
    return total


numbers = [int(x) for x in input().split()]
best = 0
for case in product(range(4), repeat=10):
    best = max(best, simulate(case))
print(best)
