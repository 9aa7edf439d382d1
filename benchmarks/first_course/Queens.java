public class Queens {
    static int place(int[] columns, int row) {
        if (row == columns.length) return 1;
        int solutions = 0;
        for (int column = 0; column < columns.length; column++) {
            boolean safe = true;
            for (int above = 0; above < row && safe; above++) {
                int gap = Math.abs(columns[above] - column);
                safe = gap != 0 && gap != row - above;
            }
            if (safe) {
                columns[row] = column;
                solutions += place(columns, row + 1);
            }
        }
        return solutions;
    }

    public static void main(String[] args) {
        for (int n = 4; n <= 10; n++) System.out.printf("%2d queens: %d%n", n, place(new int[n], 0));
    }
}
