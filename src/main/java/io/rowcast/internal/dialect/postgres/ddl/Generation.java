package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlToken;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The expression of a generated column while DDL is being read. */
record Generation(List<DdlToken> tokens) {

    /** Reads an expression in parentheses. */
    static Generation read(DdlCursor source) {
        return new Generation(List.copyOf(source.group().remaining()));
    }

    boolean mentions(String name) {
        return tokens.stream().anyMatch(token -> token.isName() && token.text().equals(name));
    }

    Generation withColumnRenamed(String from, String to) {
        List<DdlToken> renamed = new ArrayList<>(tokens);
        for (int i = 0; i < tokens.size(); i++) {
            DdlToken token = tokens.get(i);
            if (token.isName() && token.text().equals(from) && mayBeColumn(i)) {
                renamed.set(
                        i, new DdlToken(DdlToken.Kind.QUOTED_NAME, to, token.line(), " " + PostgresNames.quoted(to)));
            }
        }
        return new Generation(renamed);
    }

    String sql() {
        return tokens.stream()
                .map(DdlToken::written)
                .collect(Collectors.joining())
                .strip();
    }

    /** A function, a type or the field of an EXTRACT may have a column's name. */
    private boolean mayBeColumn(int position) {
        boolean beforeString =
                position + 1 < tokens.size() && tokens.get(position + 1).kind() == DdlToken.Kind.STRING;
        return !(beforeString
                || is(position + 1, "(")
                || is(position + 1, ".")
                || is(position - 1, "as")
                || (is(position - 1, ":") && is(position - 2, ":"))
                || (is(position - 1, "(") && is(position - 2, "extract")));
    }

    private boolean is(int position, String text) {
        return position >= 0 && position < tokens.size() && tokens.get(position).is(text);
    }
}
