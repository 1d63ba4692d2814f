package io.rowcast.internal.sql;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/**
 * Parses the SELECTs of one query, each without its subqueries. GROUP BY is shown to the parser as a select list of its
 * own, and HAVING as a WHERE clause, so that none of other databases' grammar for them applies.
 */
final class SelectParser {

    private final String sql;
    private final Placeholders placeholders;
    private final Dialect dialect;
    private final SyntaxRules rules;
    private int tokensLeft = ParserInput.MAX_TOKENS;

    SelectParser(String sql, Placeholders placeholders, Dialect dialect, SyntaxRules rules) {
        this.sql = sql;
        this.placeholders = placeholders;
        this.dialect = dialect;
        this.rules = rules;
    }

    /** @param end the token that follows the SELECT */
    SelectSyntax parse(List<Token> tokens, Token end) {
        int having = Tokens.find(tokens, 0, i -> Tokens.keyword(tokens, i).equals("having"));
        int group = Math.min(having, Tokens.find(tokens, 0, i -> startsGroupBy(tokens, i)));
        Token afterGroup = having < tokens.size() ? tokens.get(having) : end;
        // All are respelled before any is parsed: what only the database can run need not be understood.
        ParserInput head = input(tokens.subList(0, group), group < having ? tokens.get(group) : afterGroup);
        List<Token> keys = group < having ? keys(tokens.subList(group, having), afterGroup) : List.of();
        ParserInput keyList = keys.isEmpty() ? null : input(keys, afterGroup);
        ParserInput condition = having == tokens.size() ? null : input(tokens.subList(having, tokens.size()), end);

        PlainSelect select = plainSelect(head);
        Table from = table(select);
        SyntaxReader reader = reader(head);
        List<SelectSyntax.Item> items = new ArrayList<>();
        for (SelectItem<?> item : select.getSelectItems()) {
            Syntax value = item.getExpression() instanceof AllColumns all
                    ? reader.star(all)
                    : reader.read(item.getExpression());
            boolean bareStar =
                    value.kind() == Syntax.Kind.STAR && value.operands().isEmpty();
            if (item.getAlias() != null && (bareStar || item.getAlias().getAliasColumns() != null)) {
                throw head.unexpected(head.original(item.getAlias().getName()));
            }
            items.add(new SelectSyntax.Item(value, alias(item.getAlias(), reader)));
        }
        Expression where = select.getWhere();
        return new SelectSyntax(
                items,
                reader.names(from),
                alias(from.getAlias(), reader),
                columnAliases(from.getAlias(), reader),
                where == null ? null : reader.read(where),
                keyList != null ? expressions(keyList) : group < having ? List.of() : null,
                condition == null
                        ? null
                        : reader(condition).read(plainSelect(condition).getWhere()));
    }

    /** What a SELECT of one expression, without a table, selects. */
    Syntax expression(List<Token> tokens, Token end) {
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
            throw ErrorCode.INVALID_SQL.exception("FROM and WHERE come before GROUP BY");
        }
        SyntaxReader reader = reader(input);
        List<Syntax> keys = new ArrayList<>();
        for (SelectItem<?> item : select.getSelectItems()) {
            if (item.getAlias() != null) {
                throw input.unexpected(input.original(item.getAlias().getName()));
            }
            spread(reader.read(item.getExpression()), keys);
        }
        return keys;
    }

    private static void spread(Syntax key, List<Syntax> keys) {
        if (key.kind() == Syntax.Kind.ROW && key.text().isEmpty()) {
            key.operands().forEach(field -> spread(field, keys));
        } else {
            keys.add(key);
        }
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

    private static Table table(PlainSelect select) {
        if (select.getFromItem() == null) {
            throw ErrorCode.NEEDS_REREAD.exception("the query reads no table");
        }
        if (select.getJoins() != null && !select.getJoins().isEmpty()) {
            throw ErrorCode.NEEDS_REREAD.exception("the query joins tables");
        }
        if (select.getFromItem() instanceof Table table) {
            return table;
        }
        throw ErrorCode.NEEDS_REREAD.exception("the query's FROM clause is not the name of a table");
    }

    private static @Nullable String alias(@Nullable Alias alias, SyntaxReader reader) {
        return alias == null ? null : reader.name(alias.getName());
    }

    private static List<String> columnAliases(@Nullable Alias alias, SyntaxReader reader) {
        if (alias == null || alias.getAliasColumns() == null) {
            return List.of();
        }
        if (alias.getAliasColumns().stream().anyMatch(column -> column.colDataType != null)) {
            throw ErrorCode.INVALID_SQL.exception("the list after an alias takes only names, with commas between them");
        }
        return alias.getAliasColumns().stream()
                .map(column -> reader.name(column.name))
                .toList();
    }
}
