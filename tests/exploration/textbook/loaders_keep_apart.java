// Expected: safe
class Main {
    public static class Ticket implements java.util.function.IntSupplier {
        static int issued;
        public int getAsInt() { return ++issued; }
    }
    public static void main(String[] args) throws Exception {
        Threads.Act draw = () -> {
            Class<?> own = new Definer().define(Main.class.getName() + "$Ticket");
            var ticket = (java.util.function.IntSupplier) own.getConstructor().newInstance();
            assert ticket.getAsInt() == 1;
        };
        Threads.run(draw, draw);
    }
}
