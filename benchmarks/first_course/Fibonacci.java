public class Fibonacci {
    static long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

    public static void main(String[] args) {
        for (int n = 5; n <= 35; n += 5) System.out.println("fib(" + n + ") = " + fib(n));
    }
}
