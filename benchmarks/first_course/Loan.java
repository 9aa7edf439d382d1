public class Loan {
    public static void main(String[] args) {
        double owed = 25_000, rate = 0.045 / 12;
        double payment = owed * rate / (1 - Math.pow(1 + rate, -60));
        for (int month = 1; month <= 60; month++) {
            double interest = owed * rate;
            owed -= payment - interest;
            System.out.printf("%3d %10.2f %10.2f %,12.2f%n", month, payment, interest, Math.abs(owed));
        }
    }
}
