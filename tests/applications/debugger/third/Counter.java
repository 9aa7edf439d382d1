public class Counter {
    static int count, total;

    static void tick() { System.out.println("newer " + ++count); }

    static void pause() {}

    public static void main(String[] args) {
        tick();
        pause();
        tick();
    }
}
