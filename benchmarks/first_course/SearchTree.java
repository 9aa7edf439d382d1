import java.util.Random;

class Tree<T extends Comparable<T>> {
    private T value;
    private Tree<T> left, right;

    void add(T item) {
        if (value == null) {
            value = item;
            left = new Tree<>();
            right = new Tree<>();
        } else if (item.compareTo(value) != 0) {
            (item.compareTo(value) < 0 ? left : right).add(item);
        }
    }

    int height() { return value == null ? 0 : 1 + Math.max(left.height(), right.height()); }

    int size() { return value == null ? 0 : 1 + left.size() + right.size(); }
}

public class SearchTree {
    public static void main(String[] args) {
        Tree<Integer> tree = new Tree<>();
        Random random = new Random(8);
        for (int i = 0; i < 50_000; i++) tree.add(random.nextInt(100_000));
        System.out.println(tree.size() + " values, height " + tree.height());
    }
}
