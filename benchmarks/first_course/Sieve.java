public class Sieve {
    public static void main(String[] args) {
        int limit = 10_000_000, count = 0, last = 0;
        boolean[] composite = new boolean[limit + 1];
        for (int i = 2; i <= limit; i++) {
            if (composite[i]) continue;
            count++;
            last = i;
            for (long j = (long) i * i; j <= limit; j += i) composite[(int) j] = true;
        }
        System.out.println(count + " primes, the last is " + last);
    }
}
