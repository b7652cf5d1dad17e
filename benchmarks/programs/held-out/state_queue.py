from collections import deque

ARRIVED = "end"
link = {f"o{n}": f"o{n + 2}" for n in range(0, 40, 2)}
link["o40"] = ARRIVED
for line in ("i13 i16 i19 i25", "i22 i24 i25", "i28 i27 i26 i25", "i25 i30 i35 o40"):
    names = line.split()
    for k in range(len(names) - 1):
        link[names[k]] = names[k + 1]
shortcut = {"o10": "i13", "o20": "i22", "o30": "i28"}


def move(place, count):
    place = shortcut.get(place, link[place])
    for _ in range(count - 1):
        if place == ARRIVED:
            break
        place = link[place]
    return place


def bfs(dice):
    result = 0
    visited = set()
    q = deque([(("o0",) * 4, 0, 0)])
    while q:
        tokens, turn, total = q.popleft()
        if turn == 10:
            result = max(result, total)
            continue
        for i, place in enumerate(tokens):
            if place == ARRIVED:
                continue
            dest = move(place, dice[turn])
            if dest == ARRIVED:
                gain = 0
            elif dest in tokens:
                continue
            else:
                gain = int(dest[1:])
            after = tuple(sorted([*tokens[:i], dest, *tokens[i + 1 :]]))
            key = (after, turn, total + gain)
            if key not in visited:
                visited.add(key)
                q.append((after, turn + 1, total + gain))
    return result


print(bfs(list(map(int, input().split()))))
