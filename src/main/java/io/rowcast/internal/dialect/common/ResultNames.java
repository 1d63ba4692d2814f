package io.rowcast.internal.dialect.common;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Names a result's columns for a database that finds names in any case, and reports them as they were written. It calls an
 * expression by its text.
 *
 * @param asInQuery whether a selected column is spelled as in the query, and a string named by its value, as in MySQL. If not,
 *     a column is spelled as it was declared
 */
public record ResultNames(Dialect dialect, DatabaseSchema schema, PlainLexer.Grammar grammar, boolean asInQuery) {

    private static final int LONGEST = 255;

    private static final Set<String> BEFORE_LIST = KnownFunctions.words("""
            all distinct distinctrow straight_join high_priority sql_small_result sql_big_result sql_buffer_result
            sql_no_cache sql_cache sql_calc_found_rows
            """);

    private static final Set<String> AFTER_LIST =
            KnownFunctions.words("into where group having order limit union except intersect ) ;");

    /** As {@link Dialect#resultNames}. */
    public List<String> of(String sql, List<Token> statement, List<String> stored) {
        Map<String, String> spellings = spellings(statement);
        List<String> names = new ArrayList<>();
        stored.forEach(name -> names.add(spellings.getOrDefault(name, name)));
        List<List<Token>> items = items(PlainLexer.tokens(grammar, sql, true));
        if (items.size() > stored.size()) {
            return names;
        }
        int first = 0;
        for (; first < items.size() && !isStar(items.get(first)); first++) {
            names.set(first, name(sql, items.get(first), stored.get(first), names.get(first)));
        }
        for (int i = items.size() - 1; i > first && !isStar(items.get(i)); i--) {
            int column = stored.size() - items.size() + i;
            names.set(column, name(sql, items.get(i), stored.get(column), names.get(column)));
        }
        return names;
    }

    /** Each item of the last statement's select list, with the token that follows it. */
    private static List<List<Token>> items(List<Token> tokens) {
        int start = Tokens.statement(tokens).size();
        while (start > 0 && !tokens.get(start - 1).is(";")) {
            start--;
        }
        while (tokens.get(start).is("(")) {
            start++;
        }
        start = Tokens.find(tokens, start, i -> tokens.get(i).is("select")) + 1;
        while (BEFORE_LIST.contains(Tokens.keyword(tokens, start))) {
            start++;
        }
        List<List<Token>> items = new ArrayList<>();
        for (boolean more = true; more && start < tokens.size(); ) {
            int end = Tokens.find(tokens, start, i -> endsItem(tokens, i));
            if (end == start || end == tokens.size()) {
                return List.of();
            }
            items.add(tokens.subList(start, end + 1));
            more = tokens.get(end).is(",");
            start = end + 1;
        }
        return items;
    }

    private static boolean endsItem(List<Token> tokens, int index) {
        return tokens.get(index).kind() == Token.Kind.END
                || tokens.get(index).is(",")
                || Tokens.isFrom(tokens, index)
                || AFTER_LIST.contains(Tokens.keyword(tokens, index));
    }

    private static boolean isStar(List<Token> item) {
        return item.get(item.size() - 2).is("*");
    }

    private String name(String sql, List<Token> item, String stored, String declared) {
        List<Token> value = Tokens.unwrapExpression(item.subList(0, item.size() - 1));
        Token last = Tokens.at(value, value.size() - 1);
        Token before = Tokens.at(value, value.size() - 2);
        boolean alone = value.size() == 1;
        if (last.kind() == Token.Kind.STRING && (before.is("as") || (alone && asInQuery))) {
            return last.text();
        }
        if (last.isName() && dialect.storedName(last.text()).equals(stored)) {
            return asInQuery || !(alone || before.is(".")) ? unquoted(last) : declared;
        }
        String text = sql.substring(
                        item.get(0).offset(), item.get(item.size() - 1).offset())
                .strip();
        return text.substring(0, text.offsetByCodePoints(0, Math.min(LONGEST, text.codePointCount(0, text.length()))));
    }

    /** By their stored names: the aliases that subqueries give, then the columns of the tables, then any other name. */
    private Map<String, String> spellings(List<Token> statement) {
        Map<String, String> aliases = new HashMap<>();
        Map<String, String> columns = new HashMap<>();
        Map<String, String> all = new HashMap<>();
        int conditions = Tokens.find(statement, 0, i -> statement.get(i).is("where"));
        int listEnd = Tokens.find(statement, 0, i -> Tokens.isFrom(statement, i));
        int listStart = Tokens.find(statement, 0, i -> statement.get(i).is("select"));
        for (int i = 0; i < conditions; i++) {
            Token token = statement.get(i);
            if (token.isName() && (i < listStart || i > listEnd)) {
                String name = dialect.storedName(token.text());
                (Tokens.at(statement, i - 1).is("as") ? aliases : all).putIfAbsent(name, unquoted(token));
                String qualifier = Tokens.at(statement, i - 1).is(".")
                        ? dialect.storedName(Tokens.at(statement, i - 2).text())
                        : null;
                schema.table(qualifier, name)
                        .ifPresent(table ->
                                table.columns().forEach(column -> columns.putIfAbsent(column.name(), column.label())));
            }
        }
        all.putAll(columns);
        all.putAll(aliases);
        return all;
    }

    private String unquoted(Token name) {
        return grammar.nameQuotes().indexOf(name.text().charAt(0)) < 0 ? name.text() : PlainLexer.unquoted(name.text());
    }
}
