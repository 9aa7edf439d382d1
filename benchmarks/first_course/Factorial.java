import java.math.BigInteger;

public class Factorial {
    public static void main(String[] args) {
        BigInteger product = BigInteger.ONE;
        for (int i = 2; i <= 3000; i++) product = product.multiply(BigInteger.valueOf(i));
        String digits = product.toString();
        int sum = 0;
        for (char digit : digits.toCharArray()) sum += digit - '0';
        System.out.println("3000! has " + digits.length() + " digits, which add up to " + sum);
    }
}
