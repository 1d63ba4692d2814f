package io.rowcast.spring.oracle;

import io.rowcast.Tier;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves money between accounts, in steps of which only the whole keeps the total, and has queries that must show it. */
final class Bank implements Workload {

    private static final BigDecimal TOTAL = new BigDecimal("40000.00");

    /** The last column of each adds up to the total. */
    static final List<QueryFamily> FAMILIES = List.of(
            family("balances", Tier.MATCH, "select id, branch, balance from accounts"),
            family("balances without the key", Tier.MATCH, "select balance from accounts"),
            family("balances that are not zero", Tier.MATCH, "select id, balance from accounts where balance <> 0"),
            family("the total", Tier.FOLD, "select sum(balance) from accounts"),
            family("totals by branch", Tier.FOLD, "select branch, sum(balance) from accounts group by branch"),
            family("totals by account", Tier.FOLD, "select count(*), sum(balance) from accounts group by id"),
            family("totals by sign", Tier.FOLD, """
                    select sum(balance) from accounts group by sign(balance), branch having sum(balance) <> 0"""),
            family("the total in parts", Tier.FOLD, """
                    select count(*), coalesce(sum(balance) filter (where id % 2 = 0), 0)
                        + coalesce(sum(balance) filter (where id % 2 = 1), 0) from accounts"""),
            family(
                    "totals by window",
                    Tier.FOLD,
                    "select window_start, sum(balance) from tumble(accounts, opened, '1 second') group by 1",
                    "select date_bin('1 second', opened, 'epoch'), sum(balance) from accounts group by 1"),
            family("accounts read again", Tier.REREAD, "select bit_or(id), sum(balance) from accounts group by id"),
            family(
                    "totals beside a maximum",
                    Tier.RETAIN,
                    "select max(id), sum(balance) from accounts group by branch"),
            family(
                    "balances of a self-join",
                    Tier.RETAIN,
                    "select a.id, b.balance from accounts a join accounts b on b.id = a.id"),
            family(
                    "ranked branches",
                    Tier.RETAIN,
                    "select branch, sum(balance) from accounts group by 1 order by 2 desc limit 9"),
            family("debts and credits", Tier.REREAD, """
                    select id, balance from accounts where balance < 0
                    union all select id, balance from accounts where balance > 0"""));

    /** These cannot be evaluated while an account is in branch 99. */
    static final List<QueryFamily> FRAGILE = List.of(
            family("the fragile total", Tier.FOLD, "select sum(1 / (branch - 99)), sum(balance) from accounts"),
            family(
                    "fragile totals",
                    Tier.FOLD,
                    "select sum(1 / (branch - 99)), sum(balance) from accounts group by id"),
            family("fragile maximum", Tier.RETAIN, "select max(1 / (branch - 99)), sum(balance) from accounts"),
            family(
                    "fragile maxima",
                    Tier.RETAIN,
                    "select max(1 / (branch - 99)), sum(balance) from accounts group by id"),
            family("fragile keys", Tier.FOLD, "select 1000 / (branch - 99), sum(balance) from accounts group by 1"));

    /** The schema opens the accounts, since no result may ever be without the money. */
    @Override
    public String fill(Dice dice) {
        return write(dice);
    }

    @Override
    public String write(Dice dice) {
        String amount = dice.between(1, 900) + ".25";
        String from = "from accounts where id = " + account(dice);
        return switch (dice.between(0, 5)) {
            case 0 -> """
                    with closed as (delete %s returning balance)
                    insert into accounts (branch, balance) select %d, balance from closed""".formatted(from, dice.between(0, 3));
            case 1 -> "update accounts set id = default where id = " + account(dice);
            case 2 -> """
                    with charged as (update accounts set balance = balance - 1.5 where branch <> %d returning id)
                    select set_config('bank.held', (count(*) * 1.5)::text, true) from charged;
                    """.formatted(dice.between(0, 3)) + credit(dice);
            default -> """
                    with debited as (update accounts set balance = balance - %1$s where id = %2$s returning id)
                    select set_config('bank.held', (count(*) * %1$s)::text, true) from debited;
                    """.formatted(amount, account(dice)) + credit(dice);
        };
    }

    @Override
    public String truncate(Dice dice) {
        return """
                lock table accounts;
                create temporary table saved on commit drop as select * from accounts;
                truncate accounts;
                insert into accounts select * from saved""";
    }

    /** If another writer has just closed the account, the division fails and takes the debit back with it. */
    private static String credit(Dice dice) {
        return """
                with credited as (
                    update accounts set balance = balance + current_setting('bank.held')::numeric where id = %s returning id)
                select 1 / count(*) from credited""".formatted(account(dice));
    }

    private static String account(Dice dice) {
        return "(select id from accounts order by id offset " + dice.between(0, 39) + " limit 1)";
    }

    private static QueryFamily family(String name, Tier tier, String sql) {
        return family(name, tier, sql, sql);
    }

    private static QueryFamily family(String name, Tier tier, String sql, String plain) {
        return new QueryFamily(
                name,
                tier,
                (dice, database) -> OracleQuery.sql(sql, plain, List.of()).always(Bank::checkTotal));
    }

    private static void checkTotal(Collection<List<@Nullable Object>> rows) {
        BigDecimal total = rows.stream()
                .map(row -> (BigDecimal) row.get(row.size() - 1))
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        if (total.compareTo(TOTAL) != 0) {
            throw new AssertionError("the total is " + total + ", not " + TOTAL);
        }
    }
}
