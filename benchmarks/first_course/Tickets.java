public class Tickets {
    static int sold;

    static synchronized void sell() { sold++; }

    public static void main(String[] args) throws InterruptedException {
        sold = 0;
        Thread[] sellers = new Thread[4];
        for (int i = 0; i < sellers.length; i++) {
            sellers[i] = new Thread(() -> {
                for (int n = 0; n < 10_000; n++) sell();
            });
            sellers[i].start();
        }
        for (Thread seller : sellers) seller.join();
        System.out.println(sold + " tickets sold");
    }
}
