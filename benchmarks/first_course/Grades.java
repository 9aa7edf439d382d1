import java.util.*;

public class Grades {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println("How many marks?");
        int[] marks = new int[in.nextInt()]; // typed: 4
        for (int i = 0; i < marks.length; i++) marks[i] = in.nextInt(); // typed: 71 93 58 86
        double sum = 0;
        for (int mark : marks) {
            sum += mark;
            System.out.println(mark + " " + (mark >= 90 ? 'A' : mark >= 80 ? 'B' : mark >= 70 ? 'C' : 'F'));
        }
        System.out.printf("mean %.1f%n", sum / marks.length);
    }
}
