import java.util.*;

public class Calculator {
    static int rank(char operator) { return operator == '(' ? 0 : "+-".indexOf(operator) >= 0 ? 1 : 2; }

    static void apply(Deque<Double> values, char operator) {
        double right = values.pop(), left = values.pop();
        values.push(switch (operator) {
            case '+' -> left + right;
            case '-' -> left - right;
            case '*' -> left * right;
            default -> left / right;
        });
    }

    public static void main(String[] args) {
        for (String sum : new String[] {"1 + 2 * 3", "( 1 + 2 ) * 3", "8 / ( 3 - 8 / 3 )"}) {
            Deque<Double> values = new ArrayDeque<>();
            Stack<Character> operators = new Stack<>();
            for (String token : ("( " + sum + " )").split(" ")) {
                char first = token.charAt(0);
                if (Character.isDigit(first)) {
                    values.push(Double.parseDouble(token));
                } else if (first == ')') {
                    while (operators.peek() != '(') apply(values, operators.pop());
                    operators.pop();
                } else {
                    while (first != '(' && rank(operators.peek()) >= rank(first)) apply(values, operators.pop());
                    operators.push(first);
                }
            }
            System.out.println(sum + " = " + values.pop());
        }
    }
}
