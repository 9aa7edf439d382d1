public class Counter {
    static int count;

    static void tick() { System.out.println("old " + ++count); }

    static void pause() {}

    public static void main(String[] args) {
        tick();
        pause();
        tick();
    }
}
