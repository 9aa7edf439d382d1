import java.util.Random;

public class Knapsack {
    public static void main(String[] args) {
        Random random = new Random(7);
        int[] best = new int[10_001];
        for (int item = 0; item < 300; item++) {
            int weight = 1 + random.nextInt(400), value = random.nextInt(1000);
            for (int room = best.length - 1; room >= weight; room--) {
                best[room] = Math.max(best[room], best[room - weight] + value);
            }
        }
        System.out.println("best value: " + best[best.length - 1]);
    }
}
