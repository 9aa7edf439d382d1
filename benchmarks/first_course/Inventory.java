import java.io.*;
import java.util.*;

public class Inventory {
    public static void main(String[] args) throws IOException {
        File file = new File("inventory.csv");
        try (PrintWriter out = new PrintWriter(file)) {
            for (int i = 1; i <= 100; i++) out.println("item" + i % 7 + "," + i * 37 % 101);
        }
        Map<String, Integer> stock = new TreeMap<>();
        try (Scanner in = new Scanner(file)) {
            while (in.hasNextLine()) {
                String[] fields = in.nextLine().split(",");
                stock.put(fields[0], stock.getOrDefault(fields[0], 0) + Integer.parseInt(fields[1]));
            }
        }
        System.out.println(stock + " " + file.delete());
    }
}
