import java.util.*;

public class Poker {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    record Card(int rank, Suit suit) {}

    public static void main(String[] args) {
        List<Card> deck = new ArrayList<>();
        for (Suit suit : Suit.values()) {
            for (int rank = 2; rank <= 14; rank++) deck.add(new Card(rank, suit));
        }
        Random random = new Random(10);
        int[] hands = new int[6];
        for (int deal = 0; deal < 50_000; deal++) {
            Collections.shuffle(deck, random);
            Set<Integer> ranks = new HashSet<>();
            for (Card card : deck.subList(0, 5)) ranks.add(card.rank());
            hands[ranks.size()]++;
        }
        for (int n = 2; n <= 5; n++) System.out.println(n + " different ranks: " + hands[n]);
        System.out.println("on top: " + deck.get(0));
    }
}
