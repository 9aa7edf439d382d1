import java.util.Scanner;

public class PerfectNumbers {
    public static void main(String[] args) {
        System.out.println("Up to which number?");
        int limit = new Scanner(System.in).nextInt(); // typed: 9000
        for (int n = 2; n <= limit; n++) {
            int sum = 0;
            for (int divisor = 1; divisor <= n / 2; divisor++) {
                if (n % divisor == 0) sum += divisor;
            }
            if (sum == n) System.out.println(n + " is perfect");
        }
    }
}
