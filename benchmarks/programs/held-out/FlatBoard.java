import java.util.Scanner;

class Main {
    // All four courses in one array, each followed by -1 for the goal.
    static final int[] MAP = {
        0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40, -1, // 0
        10, 13, 16, 19, 25, 30, 35, 40, -1, // 22
        20, 22, 24, 25, 30, 35, 40, -1, // 31
        30, 28, 27, 26, 25, 30, 35, 40, -1, // 39
    };
    static int[] input = new int[10];
    static int[] pos = new int[4];
    static boolean[] visit = new boolean[MAP.length];
    static int answer = 0;

    static void mark(int p, boolean flag) {
        if (MAP[p] == -1) return;
        if (MAP[p] == 25) {
            visit[26] = visit[34] = visit[43] = flag;
        } else if (MAP[p] == 30 && p != 39) {
            visit[27] = visit[35] = visit[44] = flag;
        } else if (MAP[p] == 35) {
            visit[28] = visit[36] = visit[45] = flag;
        } else if (MAP[p] == 40) {
            visit[20] = visit[29] = visit[37] = visit[46] = flag;
        } else {
            visit[p] = flag;
        }
    }

    static int advance(int p, int n) {
        while (n > 0 && MAP[p] != -1) {
            p++;
            n--;
        }
        if (p == 5) return 22;
        if (p == 10) return 31;
        if (p == 15) return 39;
        return p;
    }

    static void recur(int idx, int score) {
        if (idx == 10) {
            if (score > answer) answer = score;
            return;
        }
        for (int h = 0; h < 4; h++) {
            int before = pos[h];
            if (MAP[before] == -1) continue;
            int after = advance(before, input[idx]);
            if (visit[after]) continue;
            mark(before, false);
            mark(after, true);
            pos[h] = after;
            recur(idx + 1, score + Math.max(MAP[after], 0));
            pos[h] = before;
            mark(after, false);
            mark(before, true);
        }
    }

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        for (int i = 0; i < 10; i++) input[i] = sc.nextInt();
        recur(0, 0);
        System.out.println(answer);
    }
}
