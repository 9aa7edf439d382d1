public class Life {
    public static void main(String[] args) {
        int size = 40;
        boolean[][] grid = new boolean[size][size];
        for (int[] cell : new int[][] {{20, 21}, {20, 22}, {21, 20}, {21, 21}, {22, 21}}) grid[cell[0]][cell[1]] = true;
        for (int generation = 0; generation < 100; generation++) {
            boolean[][] next = new boolean[size][size];
            for (int y = 0; y < size; y++) {
                for (int x = 0; x < size; x++) {
                    int around = grid[y][x] ? -1 : 0;
                    for (int dy = -1; dy <= 1; dy++) {
                        for (int dx = -1; dx <= 1; dx++) {
                            if (grid[(y + dy + size) % size][(x + dx + size) % size]) around++;
                        }
                    }
                    next[y][x] = around == 3 || (around == 2 && grid[y][x]);
                }
            }
            grid = next;
        }
        for (boolean[] row : grid) {
            String line = "";
            for (boolean alive : row) line += alive ? '#' : '.';
            System.out.println(line);
        }
    }
}
