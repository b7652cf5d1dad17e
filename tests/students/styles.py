"""One right program in each style of search."""

BOARD = """
NEXT = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17,
        18, 19, 20, 21, 21, 23, 24, 30, 26, 30, 28, 29, 30, 31, 32, 20]
SCORE = [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32,
         34, 36, 38, 40, 0, 13, 16, 19, 22, 24, 28, 27, 26, 25, 30, 35]
JUMP = [[{5: 22, 10: 25, 15: 27}.get(at, NEXT[at])] * 6 for at in range(33)]
for row in JUMP:
    for die in range(2, 6):
        row[die] = NEXT[row[die - 1]]
"""
STYLES = {
    "CARRIED": """
def solve(dice):
    best = 0
    def go(turn, pieces, total):
        nonlocal best
        if turn == 10:
            best = max(best, total)
            return
        for at in set(pieces) - {21}:
            to = JUMP[at][dice[turn]]
            if to != 21 and to in pieces:
                continue
            after = list(pieces)
            after[after.index(at)] = to
            go(turn + 1, after, total + SCORE[to])
    go(0, [0] * 4, 0)
    return best
""",
    "RETURNED": """
def solve(dice, turn=0, pieces=(0, 0, 0, 0)):
    best = 0
    for at in set(pieces) - {21} if turn < 10 else ():
        to = JUMP[at][dice[turn]]
        if to != 21 and to in pieces:
            continue
        after = list(pieces)
        after[after.index(at)] = to
        best = max(best, SCORE[to] + solve(dice, turn + 1, after))
    return best
""",
    "STACKED": """
def solve(dice):
    best, stack = 0, [(0, [0] * 4, 0)]
    while stack:
        turn, pieces, total = stack.pop()
        if turn == 10:
            best = max(best, total)
            continue
        for at in set(pieces) - {21}:
            to = JUMP[at][dice[turn]]
            if to != 21 and to in pieces:
                continue
            after = list(pieces)
            after[after.index(at)] = to
            stack.append((turn + 1, after, total + SCORE[to]))
    return best
""",
    "TALLIED": """
def solve(dice):
    best, pieces, totals = [0], [0] * 4, [0] * 4
    def go(turn):
        if turn == 10:
            best[0] = max(best[0], sum(totals))
            return
        for at in set(pieces) - {21}:
            i, to = pieces.index(at), JUMP[at][dice[turn]]
            if to != 21 and to in pieces:
                continue
            pieces[i] = to
            totals[i] += SCORE[to]
            go(turn + 1)
            totals[i] -= SCORE[to]
            pieces[i] = at
    go(0)
    return best[0]
""",
    "LAYERED": """
def solve(dice):
    layer = {(0, 0, 0, 0): 0}
    for die in dice:
        following = {}
        for pieces, total in layer.items():
            for at in set(pieces) - {21}:
                to = JUMP[at][die]
                if to != 21 and to in pieces:
                    continue
                after = list(pieces)
                after[after.index(at)] = to
                key = tuple(sorted(after))
                following[key] = max(following.get(key, 0), total + SCORE[to])
        layer = following
    return max(layer.values())
""",
}
