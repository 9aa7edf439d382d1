public class Palindromes {
    static boolean isPalindrome(String text) {
        return new StringBuilder(text).reverse().toString().equals(text);
    }

    public static void main(String[] args) {
        int largest = 0;
        for (int a = 100; a < 1000; a++) {
            for (int b = a; b < 1000; b++) {
                if (isPalindrome(String.valueOf(a * b))) largest = Math.max(largest, a * b);
            }
        }
        System.out.println(largest);
    }
}
