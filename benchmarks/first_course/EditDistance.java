import java.util.Random;

public class EditDistance {
    static String strand(Random random, int length) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < length; i++) text.append("ACGT".charAt(random.nextInt(4)));
        return text.toString();
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        String a = strand(random, 2000), b = strand(random, 2100);
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                } else {
                    int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                    cost[i][j] = Math.min(change, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                }
            }
        }
        System.out.println("distance " + cost[a.length()][b.length()]);
    }
}
