public class Matrices {
    public static void main(String[] args) {
        int n = 200;
        double[][] a = new double[n][n], b = new double[n][n], c = new double[n][n];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                a[i][j] = (i + j) % 7;
                b[i][j] = (i * j) % 5 / 2.0;
            }
        }
        double trace = 0;
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                for (int k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
            }
            trace += c[i][i];
        }
        System.out.println("trace " + trace);
    }
}
