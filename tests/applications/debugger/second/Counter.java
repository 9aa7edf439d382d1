public class Counter {
    static int count;

    static void tick() { System.out.println("new " + ++count); }

    static void pause() {}

    public static void main(String[] args) {
        tick();
        pause();
        tick();
    }
}
