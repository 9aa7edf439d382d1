public class Collatz {
    public static void main(String[] args) {
        int best = 1, longest = 1;
        for (int start = 1; start < 300_000; start++) {
            int length = 1;
            for (long n = start; n != 1; length++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            if (length > longest) {
                best = start;
                longest = length;
            }
        }
        System.out.println(best + " takes " + longest + " terms");
    }
}
