package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlScanner;
import io.rowcast.internal.dialect.postgres.catalog.DdlToken;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tokens of an expression or of a function's body, and the names in them. */
record SqlText(List<DdlToken> tokens) {

    private static final DdlToken SEMICOLON = new DdlToken(DdlToken.Kind.SYMBOL, ";", 0, ";");
    private static final Set<String> BEFORE_RELATION = Set.of("from", "join", "table");
    private static final Set<String> AFTER_FROM_LIST =
            Set.of("select", "where", "group", "having", "window", "order", "limit", "values", "into", "loop");

    /** A name where a table can stand, and the position of its last token. */
    record Source(WrittenName name, int position) {}

    /** A call by name, and the position of that name's last token. */
    record Call(WrittenName name, int position, boolean hasArguments) {

        boolean fits(int requiredArguments, int arguments) {
            return hasArguments ? arguments > 0 : requiredArguments == 0;
        }
    }

    /** Text that cannot be split into tokens has none. The server cannot run it either. */
    static SqlText of(String sql) {
        List<DdlToken> tokens = new ArrayList<>();
        try {
            DdlScanner scanner = new DdlScanner(sql);
            for (DdlCursor statement = scanner.nextStatement();
                    statement != null;
                    statement = scanner.nextStatement()) {
                if (!tokens.isEmpty()) {
                    tokens.add(SEMICOLON);
                }
                tokens.addAll(statement.remaining());
            }
        } catch (RowcastException e) {
            return new SqlText(List.of());
        }
        return new SqlText(tokens);
    }

    String sql() {
        return tokens.stream()
                .map(DdlToken::written)
                .collect(Collectors.joining())
                .strip();
    }

    boolean mentions(String name) {
        return tokens.stream().anyMatch(token -> token.isName() && token.text().equals(name));
    }

    boolean has(String symbol) {
        return tokens.stream().anyMatch(token -> token.is(symbol));
    }

    /** A function's body as one SELECT; null if it is anything else. */
    @Nullable
    String onlySelect() {
        if (is(0, "begin") && is(1, "atomic") && is(tokens.size() - 2, ";")) {
            return new SqlText(tokens.subList(2, tokens.size() - 2)).onlySelect();
        }
        if (has(";") || !(is(0, "select") || is(0, "return"))) {
            return null;
        }
        return "SELECT " + new SqlText(tokens.subList(1, tokens.size())).sql();
    }

    /** Every name before a parenthesis, and so also some keywords and types. */
    List<Call> calls() {
        List<Call> calls = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).isName() && is(i + 1, "(")) {
                calls.add(new Call(nameEndingAt(i), i, !is(i + 2, ")")));
            }
        }
        return calls;
    }

    List<Source> relations() {
        List<Source> names = new ArrayList<>();
        Deque<Boolean> outer = new ArrayDeque<>();
        boolean inFromList = false;
        boolean expected = false;
        for (int i = 0; i < tokens.size(); i++) {
            DdlToken token = tokens.get(i);
            String word = token.kind() == DdlToken.Kind.WORD ? token.text() : "";
            if (token.nesting() > 0) {
                outer.push(inFromList);
                inFromList = expected;
            } else if (token.nesting() < 0) {
                inFromList = !outer.isEmpty() && outer.pop();
                expected = false;
            } else if (BEFORE_RELATION.contains(word) && !(is(i - 1, "distinct") && !is(i - 2, "select"))) {
                inFromList = true;
                expected = true;
            } else if (token.is(";") || (AFTER_FROM_LIST.contains(word) && !is(i - 1, "."))) {
                inFromList = false;
                expected = false;
            } else if (token.is(",")) {
                expected = inFromList;
            } else if (expected && !token.is("only") && !token.is("lateral") && !token.is(".") && !is(i + 1, ".")) {
                if (token.isName() && !is(i + 1, "(")) {
                    names.add(new Source(nameEndingAt(i), i));
                }
                expected = false;
            }
        }
        return names;
    }

    private WrittenName nameEndingAt(int position) {
        return new WrittenName(
                position >= 2 && is(position - 1, ".")
                        ? tokens.get(position - 2).text()
                        : null,
                tokens.get(position).text());
    }

    private boolean is(int position, String text) {
        return position >= 0 && position < tokens.size() && tokens.get(position).is(text);
    }
}
