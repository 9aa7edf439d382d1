public class Mandelbrot {
    public static void main(String[] args) {
        for (double y = -1.1; y <= 1.1; y += 0.1) {
            StringBuilder row = new StringBuilder();
            for (double x = -2; x <= 0.6; x += 0.04) {
                double re = 0, im = 0;
                int n = 0;
                for (; n < 500 && re * re + im * im < 4; n++) {
                    double next = re * re - im * im + x;
                    im = 2 * re * im + y;
                    re = next;
                }
                row.append(n == 500 ? '@' : " .:-=+*".charAt(n % 7));
            }
            System.out.println(row);
        }
    }
}
