package io.rowcast.internal.sql.parse;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/**
 * Parses the SELECTs of one query, each without its subqueries. GROUP BY, ORDER BY and counts of rows are shown
 * to the parser as select lists of their own, and HAVING and ON as WHERE clauses, so that none of other databases' grammar
 * for them applies.
 */
public final class SelectParser {

    private static final Set<String> UNSERVED_CLAUSES = Set.of("union", "intersect", "except", "window", "for");

    private final String sql;
    private final Placeholders placeholders;
    private final Dialect dialect;
    private final SyntaxRules rules;
    private int tokensLeft = ParserInput.MAX_TOKENS;

    public SelectParser(String sql, Placeholders placeholders, Dialect dialect, SyntaxRules rules) {
        this.sql = sql;
        this.placeholders = placeholders;
        this.dialect = dialect;
        this.rules = rules;
    }

    /** Takes the tokens of a SELECT, and the one that follows it. */
    public SelectSyntax parse(List<Token> all, Token after) {
        int from = Tokens.find(all, 0, i -> Tokens.isFrom(all, i));
        int unserved = Tokens.find(all, 0, i -> UNSERVED_CLAUSES.contains(Tokens.keyword(all, i)));
        if (unserved < all.size()) {
            throw Keywords.refusal(all.get(unserved), sql);
        }
        int order = Tokens.find(all, 0, i -> OrderClauses.startAt(all, i));
        List<Token> tokens = all.subList(0, order);
        Token end = order < all.size() ? all.get(order) : after;
        int having = Tokens.find(tokens, 0, i -> Tokens.keyword(tokens, i).equals("having"));
        int group = Math.min(having, Tokens.find(tokens, 0, i -> startsGroupBy(tokens, i)));
        int where = Math.min(
                group, Tokens.find(tokens, from, i -> Tokens.keyword(tokens, i).equals("where")));
        IntFunction<Token> at = index -> index < tokens.size() ? tokens.get(index) : end;
        boolean distinct = Tokens.at(tokens, 1).is("distinct");
        if (distinct && Tokens.at(tokens, 2).is("on")) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses DISTINCT ON");
        }
        List<Token> list = tokens.subList(distinct ? 2 : 1, Math.min(from, where));
        if (distinct && (list.isEmpty() || list.get(0).is("all"))) {
            throw at.apply(2).unexpected(sql);
        }
        boolean selectsNothing =
                list.isEmpty() || (list.size() == 1 && list.get(0).is("all"));

        // The parser sees a table's name in place of the FROM clause.
        List<Token> shown = new ArrayList<>(tokens.subList(0, 1));
        shown.addAll(selectsNothing ? List.of(new Token(Token.Kind.WORD, "null", end.offset())) : list);
        if (from < where) {
            shown.add(tokens.get(from));
            shown.add(new Token(Token.Kind.WORD, "rows", at.apply(from + 1).offset()));
        }
        shown.addAll(tokens.subList(where, group));
        // These are respelled before any is parsed: what only the database can run need not be understood.
        ParserInput head = input(shown, at.apply(group));
        List<Token> keys = group < having ? keys(tokens.subList(group, having), at.apply(having)) : List.of();
        ParserInput keyList = keys.isEmpty() ? null : input(keys, at.apply(having));
        ParserInput condition = having == tokens.size() ? null : input(tokens.subList(having, tokens.size()), end);
        FromSyntax source = from < where ? from(tokens.subList(from + 1, where), at.apply(where)) : null;
        OrderClauses tail = new OrderClauses(sql, all.subList(order, all.size()), after, rules);

        PlainSelect select = plainSelect(head);
        if (source == null) {
            throw ErrorCode.NEEDS_REREAD.exception("the query reads no table");
        }
        SyntaxReader reader = reader(head);
        return new SelectSyntax(
                distinct,
                selectsNothing ? List.of() : items(select, head),
                source,
                select.getWhere() == null ? null : reader.read(select.getWhere()),
                keyList != null ? spread(expressions(keyList)) : group < having ? List.of() : null,
                condition == null ? null : condition(condition),
                orderBy(tail, after),
                count(tail.offset, after),
                count(tail.limit, after));
    }

    private FromSyntax from(List<Token> clause, Token end) {
        return new FromParser(sql, clause, end, dialect, rules, (on, following) -> condition(input(on, following)))
                .parse();
    }

    private List<SelectSyntax.Item> items(PlainSelect select, ParserInput input) {
        SyntaxReader reader = reader(input);
        List<SelectSyntax.Item> items = new ArrayList<>();
        for (SelectItem<?> item : select.getSelectItems()) {
            Syntax value = item.getExpression() instanceof AllColumns all
                    ? reader.star(all)
                    : reader.read(item.getExpression());
            Alias alias = item.getAlias();
            boolean bareStar =
                    value.kind() == Syntax.Kind.STAR && value.operands().isEmpty();
            if (alias != null && (bareStar || alias.getAliasColumns() != null)) {
                throw input.unexpected(input.original(alias.getName()));
            }
            items.add(new SelectSyntax.Item(value, alias == null ? null : reader.name(alias.getName())));
        }
        return items;
    }

    private Syntax condition(ParserInput input) {
        return reader(input).read(plainSelect(input).getWhere());
    }

    private List<SelectSyntax.Order> orderBy(OrderClauses tail, Token end) {
        List<SelectSyntax.Order> order = new ArrayList<>();
        for (Syntax value : tail.values.isEmpty() ? List.<Syntax>of() : expressions(input(tail.values, end))) {
            OrderClauses.Direction direction = tail.directions.get(order.size());
            order.add(new SelectSyntax.Order(value, direction.descending(), direction.nullsFirst()));
        }
        return order;
    }

    private @Nullable Syntax count(List<Token> clause, Token end) {
        return clause.isEmpty() ? null : expressions(input(clause, end)).get(0);
    }

    /** What a SELECT of one expression, without a table, selects. */
    public Syntax expression(List<Token> tokens, Token end) {
        ParserInput input = input(tokens, end);
        return reader(input).read(plainSelect(input).getSelectItem(0).getExpression());
    }

    private static boolean startsGroupBy(List<Token> tokens, int index) {
        return Tokens.keyword(tokens, index).equals("group")
                && Tokens.at(tokens, index + 1).is("by");
    }

    /** A GROUP BY clause without its {@code ()}; empty if it has nothing else. */
    private List<Token> keys(List<Token> clause, Token end) {
        List<Token> list = clause.subList(Tokens.at(clause, 2).is("all") ? 3 : 2, clause.size());
        if (list.isEmpty() || list.get(list.size() - 1).is(",")) {
            throw end.unexpected(sql);
        }
        List<Token> keys = new ArrayList<>();
        int next = 0;
        for (List<Token> key : Tokens.splitAtCommas(list)) {
            String first = Tokens.keyword(key, 0);
            String second = Tokens.keyword(key, 1);
            if (key.isEmpty()) {
                throw list.get(next).unexpected(sql);
            }
            if (((first.equals("rollup") || first.equals("cube")) && second.equals("("))
                    || (first.equals("grouping") && second.equals("sets"))) {
                throw ErrorCode.NEEDS_REREAD.exception("the query uses ROLLUP, CUBE or GROUPING SETS");
            }
            if (!(first.equals("(") && second.equals(")"))) {
                keys.addAll(keys.isEmpty() ? clause.subList(0, 2) : list.subList(next - 1, next));
                keys.addAll(key);
            } else if (key.size() > 2) {
                throw Keywords.refusal(key.get(2), sql);
            }
            next += key.size() + 1;
        }
        return keys;
    }

    private List<Syntax> expressions(ParserInput input) {
        PlainSelect select = plainSelect(input);
        if (select.getFromItem() != null || select.getWhere() != null) {
            throw ErrorCode.INVALID_SQL.exception("FROM and WHERE come before GROUP BY and ORDER BY");
        }
        SyntaxReader reader = reader(input);
        List<Syntax> values = new ArrayList<>();
        for (SelectItem<?> item : select.getSelectItems()) {
            if (item.getAlias() != null) {
                throw input.unexpected(input.original(item.getAlias().getName()));
            }
            values.add(reader.read(item.getExpression()));
        }
        return values;
    }

    private static List<Syntax> spread(List<Syntax> written) {
        List<Syntax> keys = new ArrayList<>();
        for (Syntax key : written) {
            keys.addAll(key.kind() == Syntax.Kind.ROW && key.text().isEmpty() ? spread(key.operands()) : List.of(key));
        }
        return keys;
    }

    private ParserInput input(List<Token> tokens, Token end) {
        List<Token> all = new ArrayList<>(tokens);
        all.add(new Token(Token.Kind.END, "", end.offset()));
        int allowed = tokensLeft;
        // Text that is refused counts too, or WITH queries that nothing uses could go on without limit.
        tokensLeft -= all.size();
        ParserInput input = new ParserInput(sql, all, end, rules, allowed);
        tokensLeft = allowed - input.size();
        return input;
    }

    private SyntaxReader reader(ParserInput input) {
        return new SyntaxReader(input, placeholders, dialect, rules);
    }

    private static PlainSelect plainSelect(ParserInput input) {
        Statement statement = input.parse();
        if (statement instanceof PlainSelect select && select.getAlias() == null) {
            return select;
        }
        throw ErrorCode.INVALID_SQL.exception("the query is not of the form SELECT ... FROM ... WHERE ...");
    }
}
