import java.util.*;

public class Maze {
    public static void main(String[] args) {
        int size = 300;
        Random random = new Random(9);
        int[][] distance = new int[size][size];
        for (int[] row : distance) {
            for (int x = 0; x < size; x++) row[x] = random.nextInt(5) == 0 ? -1 : 0;
        }
        Queue<int[]> queue = new LinkedList<>();
        queue.add(new int[] {size / 2, size / 2});
        distance[size / 2][size / 2] = 1;
        int reached = 0, farthest = 0;
        for (; !queue.isEmpty(); reached++) {
            int[] at = queue.remove();
            farthest = distance[at[0]][at[1]];
            for (int[] step : new int[][] {{0, 1}, {1, 0}, {0, -1}, {-1, 0}}) {
                int y = at[0] + step[0], x = at[1] + step[1];
                if (y >= 0 && y < size && x >= 0 && x < size && distance[y][x] == 0) {
                    distance[y][x] = farthest + 1;
                    queue.add(new int[] {y, x});
                }
            }
        }
        System.out.println(reached + " squares, at most " + farthest + " steps away");
    }
}
