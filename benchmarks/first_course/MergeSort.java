import java.util.*;

public class MergeSort {
    static int[] sort(int[] a) {
        if (a.length < 2) return a;
        int[] left = sort(Arrays.copyOfRange(a, 0, a.length / 2));
        int[] right = sort(Arrays.copyOfRange(a, a.length / 2, a.length));
        int[] merged = new int[a.length];
        for (int i = 0, l = 0, r = 0; i < merged.length; i++) {
            boolean fromLeft = r == right.length || (l < left.length && left[l] <= right[r]);
            merged[i] = fromLeft ? left[l++] : right[r++];
        }
        return merged;
    }

    public static void main(String[] args) {
        Random random = new Random(4);
        int[] numbers = new int[300_000];
        for (int i = 0; i < numbers.length; i++) numbers[i] = random.nextInt(1_000_000);
        System.out.println(Arrays.toString(Arrays.copyOf(sort(numbers), 8)));
    }
}
