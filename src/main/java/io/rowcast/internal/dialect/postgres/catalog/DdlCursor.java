package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A cursor over the tokens of one statement, or of a part of one. A phrase is keywords and symbols, between spaces. */
public final class DdlCursor {

    private final List<DdlToken> tokens;
    private final int line;
    private int position;

    /** Errors cite the given line if there are no tokens. */
    public DdlCursor(List<DdlToken> tokens, int line) {
        this.tokens = tokens;
        this.line = line;
    }

    static RowcastException error(int line, String detail) {
        return ErrorCode.INVALID_DDL.exception("line " + line + ": " + detail);
    }

    public RowcastException error(String detail) {
        return error(currentLine(), detail);
    }

    public RowcastException cannotFollow(String what) {
        return error("cannot tell what " + what + " does to the tables. Use the output of pg_dump --schema-only, or"
                + " read the catalog from the database");
    }

    public RowcastException expected(String what) {
        return error("expected " + what + ", but found "
                + (atEnd() ? "nothing more" : "'" + tokens.get(position).text() + "'"));
    }

    /** Another cursor, over what is left. */
    public DdlCursor copy() {
        return new DdlCursor(remaining(), currentLine());
    }

    public boolean atEnd() {
        return position == tokens.size();
    }

    public boolean at(String phrase) {
        return matches(position, phrase);
    }

    public boolean at(DdlToken.Kind kind) {
        return !atEnd() && tokens.get(position).kind() == kind;
    }

    public boolean atAny(String... phrases) {
        return Arrays.stream(phrases).anyMatch(this::at);
    }

    /** Moves past the first of the phrases that comes next, if one does. */
    public boolean accept(String... phrases) {
        for (String phrase : phrases) {
            if (at(phrase)) {
                position += phrase.split(" ", -1).length;
                return true;
            }
        }
        return false;
    }

    public void expect(String phrase) {
        if (!accept(phrase)) {
            throw expected("'" + phrase.toUpperCase(Locale.ROOT) + "'");
        }
    }

    /** Whether the phrase is still to come, outside parentheses. */
    public boolean has(String phrase) {
        int depth = 0;
        for (int i = position; i < tokens.size(); i++) {
            if (depth == 0 && matches(i, phrase)) {
                return true;
            }
            depth += tokens.get(i).nesting();
        }
        return false;
    }

    public DdlToken next() {
        if (atEnd()) {
            throw expected("more");
        }
        return tokens.get(position++);
    }

    public List<DdlToken> remaining() {
        return tokens.subList(position, tokens.size());
    }

    /** Moves past one token, or a whole group in parentheses or brackets. */
    public void skip() {
        int depth = 0;
        do {
            depth += next().nesting();
        } while (depth > 0);
    }

    public String name() {
        if (atEnd() || !tokens.get(position).isName()) {
            throw expected("a name");
        }
        return next().text();
    }

    /** A name with up to two qualifiers, of which the database's is dropped. */
    public WrittenName qualifiedName() {
        WrittenName result = new WrittenName(null, name());
        for (int i = 0; i < 2 && accept("."); i++) {
            result = new WrittenName(result.name(), name());
        }
        return result;
    }

    public String string() {
        if (!at(DdlToken.Kind.STRING)) {
            throw expected("a string");
        }
        return next().text();
    }

    /** Moves past a group in parentheses, and returns its inside. */
    public DdlCursor group() {
        if (!at("(")) {
            throw expected("'('");
        }
        int start = position;
        skip();
        return new DdlCursor(
                tokens.subList(start + 1, position - 1), tokens.get(start).line());
    }

    /** Moves to the end, and returns what was left, split at the commas outside parentheses. */
    public List<DdlCursor> items() {
        List<DdlCursor> items = new ArrayList<>();
        if (atEnd()) {
            return items;
        }
        do {
            int start = position;
            while (!atEnd() && !at(",")) {
                skip();
            }
            items.add(new DdlCursor(tokens.subList(start, position), currentLine()));
        } while (accept(","));
        return items;
    }

    private int currentLine() {
        return tokens.isEmpty()
                ? line
                : tokens.get(Math.min(position, tokens.size() - 1)).line();
    }

    private boolean matches(int start, String phrase) {
        int at = start;
        for (String word : phrase.split(" ", -1)) {
            if (at == tokens.size() || !tokens.get(at++).is(word)) {
                return false;
            }
        }
        return true;
    }
}
