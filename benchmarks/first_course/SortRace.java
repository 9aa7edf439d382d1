import java.util.*;

public class SortRace {
    static void insertionSort(int[] a) {
        for (int i = 1; i < a.length; i++) {
            int value = a[i], j = i;
            for (; j > 0 && a[j - 1] > value; j--) a[j] = a[j - 1];
            a[j] = value;
        }
    }

    public static void main(String[] args) {
        int[] mine = new Random(3).ints(10_000, 0, 1000).toArray(), theirs = mine.clone();
        long start = System.nanoTime();
        insertionSort(mine);
        long middle = System.nanoTime();
        Arrays.sort(theirs);
        long end = System.nanoTime();
        System.out.println("time: " + (middle - start) / 1000 + " us and " + (end - middle) / 1000 + " us");
        System.out.println("same order: " + Arrays.equals(mine, theirs));
    }
}
