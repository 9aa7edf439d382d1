import java.util.*;

class InsufficientFunds extends Exception {
    InsufficientFunds(double missing) { super(String.format("%.2f too little", missing)); }
}

class Account {
    protected double balance;

    void deposit(double amount) { balance += amount; }

    void withdraw(double amount) throws InsufficientFunds {
        if (amount > balance) throw new InsufficientFunds(amount - balance);
        balance -= amount;
    }

    void endMonth() { balance -= 2; }
}

class Savings extends Account {
    @Override
    void endMonth() { balance *= 1.004; }
}

public class Bank {
    public static void main(String[] args) {
        for (Account account : List.of(new Account(), new Savings())) {
            for (int month = 1; month <= 12; month++) {
                account.deposit(100);
                try {
                    account.withdraw(month % 4 == 0 ? 450 : 0);
                } catch (InsufficientFunds refused) {
                    System.out.println("month " + month + ": " + refused.getMessage());
                }
                account.endMonth();
            }
            System.out.printf("balance %,.2f%n", account.balance);
        }
    }
}
