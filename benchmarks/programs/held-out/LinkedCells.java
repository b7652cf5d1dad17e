import java.io.*;
import java.util.*;

class Main {
    static class Cell {
        int score;
        boolean used, goal;
        Cell next, fast;

        Cell(int score) {
            this.score = score;
        }

        Cell add(int score) {
            next = new Cell(score);
            return next;
        }
    }

    static int[] dice = new int[10];
    static Cell[] markers = new Cell[4];
    static int max;

    static Cell build() {
        Cell[] ring = new Cell[21];
        ring[0] = new Cell(0);
        for (int i = 1; i <= 20; i++) ring[i] = ring[i - 1].add(i * 2);
        Cell end = ring[20].add(0);
        end.goal = true;

        Cell center = new Cell(25);
        center.add(30).add(35).next = ring[20];

        ring[5].fast = new Cell(13);
        ring[5].fast.add(16).add(19).next = center;
        ring[10].fast = new Cell(22);
        ring[10].fast.add(24).next = center;
        ring[15].fast = new Cell(28);
        ring[15].fast.add(27).add(26).next = center;
        return ring[0];
    }

    static void search(int round, int sum) {
        if (round == 10) {
            max = Math.max(max, sum);
            return;
        }
        for (int i = 0; i < 4; i++) {
            Cell origin = markers[i];
            if (origin.goal) continue;
            Cell cur = origin.fast != null ? origin.fast : origin.next;
            for (int d = 1; d < dice[round] && !cur.goal; d++) cur = cur.next;
            if (cur.used && !cur.goal) continue;

            origin.used = false;
            cur.used = true;
            markers[i] = cur;
            search(round + 1, sum + cur.score);
            markers[i] = origin;
            cur.used = false;
            origin.used = true;
        }
    }

    public static void main(String[] args) throws IOException {
        BufferedReader br = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer st = new StringTokenizer(br.readLine());
        for (int i = 0; i < 10; i++) dice[i] = Integer.parseInt(st.nextToken());
        Arrays.fill(markers, build());
        search(0, 0);
        System.out.println(max);
    }
}
