import java.util.Random;

public class MonteCarlo {
    public static void main(String[] args) {
        Random random = new Random(6);
        int inside = 0, darts = 2_000_000;
        for (int i = 0; i < darts; i++) {
            double x = random.nextDouble(), y = random.nextDouble();
            if (x * x + y * y <= 1) inside++;
        }
        System.out.printf("pi is about %.4f%n", 4.0 * inside / darts);
    }
}
