import java.util.*;

public class ShortestPaths {
    record Edge(int to, int length) {}

    public static void main(String[] args) {
        int towns = 20_000;
        Random random = new Random(5);
        List<List<Edge>> roads = new ArrayList<>();
        for (int town = 0; town < towns; town++) {
            roads.add(new ArrayList<>());
            for (int i = 0; i < 5; i++) roads.get(town).add(new Edge(random.nextInt(towns), 1 + random.nextInt(99)));
        }
        int[] best = new int[towns];
        Arrays.fill(best, -1);
        PriorityQueue<Edge> queue = new PriorityQueue<>(Comparator.comparingInt(Edge::length));
        queue.add(new Edge(0, 0));
        while (!queue.isEmpty()) {
            Edge next = queue.poll();
            if (best[next.to()] >= 0) continue;
            best[next.to()] = next.length();
            for (Edge road : roads.get(next.to())) queue.add(new Edge(road.to(), next.length() + road.length()));
        }
        System.out.println("farthest: " + Arrays.stream(best).max().getAsInt());
    }
}
