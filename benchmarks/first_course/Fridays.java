import java.time.*;
import java.util.*;
import java.util.stream.*;

public class Fridays {
    public static void main(String[] args) {
        Map<Month, Long> unlucky = LocalDate.of(1900, 1, 1).datesUntil(LocalDate.of(2100, 1, 1))
            .filter(day -> day.getDayOfMonth() == 13 && day.getDayOfWeek() == DayOfWeek.FRIDAY)
            .collect(Collectors.groupingBy(LocalDate::getMonth, TreeMap::new, Collectors.counting()));
        unlucky.forEach((month, count) -> System.out.printf("%-10s %d%n", month, count));
    }
}
