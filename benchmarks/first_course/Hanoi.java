public class Hanoi {
    static int moves;

    static void move(int discs, char from, char to, char spare) {
        if (discs == 0) return;
        move(discs - 1, from, spare, to);
        System.out.println(++moves + ": disc " + discs + " from " + from + " to " + to);
        move(discs - 1, spare, to, from);
    }

    public static void main(String[] args) {
        moves = 0;
        move(9, 'A', 'C', 'B');
    }
}
