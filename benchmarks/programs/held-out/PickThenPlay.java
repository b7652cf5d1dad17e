import java.io.*;
import java.util.*;

class Main {
    static class Token {
        int number = 0;
        boolean inside = false;
        boolean arrived = false;

        void step(boolean first) {
            if (number == 40) {
                arrived = true;
            } else if (inside) {
                if (number == 19 || number == 24 || number == 26) number = 25;
                else if (number == 13 || number == 16) number += 3;
                else if (number == 22) number = 24;
                else if (number == 28 || number == 27) number--;
                else number += 5;
                if (number == 40) inside = false;
            } else if (first && number > 0 && number % 10 == 0) {
                inside = true;
                number = number == 10 ? 13 : number == 20 ? 22 : 28;
            } else {
                number += 2;
            }
        }

        String key() {
            return (inside ? "in" : "out") + number;
        }
    }

    static int[] throwsOf = new int[10];
    static int[] selected = new int[10];
    static int best = 0;

    static int game() {
        List<Token> tokens = new ArrayList<>();
        for (int i = 0; i < 4; i++) tokens.add(new Token());
        Set<String> board = new HashSet<>();
        int sum = 0;
        for (int i = 0; i < 10; i++) {
            Token t = tokens.get(selected[i]);
            if (t.arrived) return -1;
            board.remove(t.key());
            for (int j = 0; j < throwsOf[i]; j++) t.step(j == 0);
            if (t.arrived) continue;
            if (!board.add(t.key())) return -1;
            sum += t.number;
        }
        return sum;
    }

    static void permutation(int cnt) {
        if (cnt == 10) {
            best = Math.max(best, game());
            return;
        }
        for (int i = 0; i < 4; i++) {
            selected[cnt] = i;
            permutation(cnt + 1);
        }
    }

    public static void main(String[] args) throws Exception {
        BufferedReader br = new BufferedReader(new InputStreamReader(System.in));
        String[] words = br.readLine().trim().split(" ");
        for (int i = 0; i < 10; i++) throwsOf[i] = Integer.parseInt(words[i]);
        permutation(0);
        System.out.println(best);
    }
}
