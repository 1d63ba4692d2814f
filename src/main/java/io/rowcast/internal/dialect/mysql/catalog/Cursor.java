package io.rowcast.internal.dialect.mysql.catalog;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;

/** Goes through the tokens of a statement, or of a part of one. */
final class Cursor {

    private final String ddl;
    private final List<Token> tokens;
    private final int end;
    private int next;

    Cursor(String ddl, List<Token> tokens) {
        this(ddl, tokens, tokens.get(tokens.size() - 1).offset());
    }

    private Cursor(String ddl, List<Token> tokens, int end) {
        this.ddl = ddl;
        this.tokens = tokens;
        this.end = end;
    }

    boolean isDone() {
        return next >= tokens.size();
    }

    Token peek() {
        return Tokens.at(tokens, next);
    }

    /** Moves past these words if they come next. */
    boolean takes(String phrase) {
        int length = Tokens.phraseAt(tokens, next, phrase);
        next += length;
        return length > 0;
    }

    /** Moves past one token, or all that is in its parentheses. */
    void skip() {
        int depth = 0;
        do {
            depth += peek().is("(") ? 1 : peek().is(")") ? -1 : 0;
            next++;
        } while (depth > 0 && !isDone());
        if (depth > 0) {
            throw error("a parenthesis is not closed");
        }
    }

    /** Without its quotes. The server takes a string for one in some places. */
    String name() {
        Token token = peek();
        if (!token.isName() && token.kind() != Token.Kind.STRING) {
            throw error("a name is expected");
        }
        next++;
        return token.isName() ? Names.unquoted(token.text()) : token.text();
    }

    /** The value of an option, after its optional equals sign. */
    String option() {
        takes("=");
        return Names.lower(name());
    }

    /** The items in the parentheses that come next; none if there are none. */
    List<Cursor> list() {
        if (!peek().is("(")) {
            return List.of();
        }
        int start = next + 1;
        skip();
        return new Cursor(ddl, tokens.subList(start, next - 1), end).items();
    }

    /** What is left, cut at its commas. */
    List<Cursor> items() {
        List<Cursor> items = new ArrayList<>();
        while (!isDone()) {
            int start = next;
            while (!isDone() && !peek().is(",")) {
                skip();
            }
            items.add(new Cursor(ddl, tokens.subList(start, next), isDone() ? end : peek().offset()));
            next++;
        }
        return items;
    }

    RowcastException error(String problem) {
        return Token.ddlError(problem, ddl, isDone() ? end : peek().offset());
    }
}
