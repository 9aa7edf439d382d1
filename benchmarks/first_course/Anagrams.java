import java.util.*;

public class Anagrams {
    static void permute(String done, String rest, Set<String> found) {
        if (rest.isEmpty()) found.add(done);
        for (int i = 0; i < rest.length(); i++) {
            permute(done + rest.charAt(i), rest.substring(0, i) + rest.substring(i + 1), found);
        }
    }

    public static void main(String[] args) {
        TreeSet<String> found = new TreeSet<>();
        permute("", "balloons", found);
        System.out.println(found.size() + " words, from " + found.first() + " to " + found.last());
    }
}
