public class Sudoku {
    static boolean fits(char[] grid, int at, char digit) {
        int row = at / 9, column = at % 9, box = row / 3 * 27 + column / 3 * 3;
        for (int i = 0; i < 9; i++) {
            if (grid[row * 9 + i] == digit || grid[i * 9 + column] == digit) return false;
            if (grid[box + i / 3 * 9 + i % 3] == digit) return false;
        }
        return true;
    }

    static boolean solve(char[] grid, int at) {
        if (at == 81) return true;
        if (grid[at] != '.') return solve(grid, at + 1);
        for (char digit = '9'; digit >= '1'; digit--) {
            if (!fits(grid, at, digit)) continue;
            grid[at] = digit;
            if (solve(grid, at + 1)) return true;
            grid[at] = '.';
        }
        return false;
    }

    public static void main(String[] args) {
        char[] grid = new char[81];
        for (int at = 0; at < 81; at++) {
            int row = at / 9;
            grid[at] = at * 7 % 10 < 3 ? (char) ('1' + (row * 3 + row / 3 + at % 9) % 9) : '.';
        }
        System.out.println(solve(grid, 0));
        for (int row = 0; row < 9; row++) System.out.println(new String(grid, row * 9, 9));
    }
}
