import java.util.*;

public class WordCount {
    public static void main(String[] args) {
        String[] words = "the quick brown fox jumps over a lazy dog and runs far away".split(" ");
        Random random = new Random(2);
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 200_000; i++) text.append(words[random.nextInt(words.length)]).append(' ');
        Map<String, Integer> counts = new HashMap<>();
        for (String word : text.toString().split("\\s+")) counts.merge(word, 1, Integer::sum);
        counts.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .limit(5)
            .forEach(entry -> System.out.println(entry.getKey() + " " + entry.getValue()));
    }
}
