package io.rowcast.internal.dialect.common;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What every database's lexer does: it goes once through a text, and knows white space, comments and bare names. */
public abstract class Lexer {

    protected final String sql;
    protected final boolean placeholders;
    protected final List<Token> tokens = new ArrayList<>();
    protected int position;

    protected Lexer(String sql, boolean placeholders) {
        this.sql = sql;
        this.placeholders = placeholders;
        this.position = sql.startsWith("\uFEFF") ? 1 : 0;
    }

    /** Adds the token that starts at the position, and moves past it. */
    protected abstract void token();

    protected boolean startsLineComment() {
        return sql.startsWith("--", position);
    }

    protected boolean nestsComments() {
        return true;
    }

    /** The last token is the end mark. */
    protected final List<Token> all() {
        if (sql.indexOf(0) >= 0 || !StandardCharsets.UTF_8.newEncoder().canEncode(sql)) {
            throw ErrorCode.INVALID_SQL.exception("the text holds a NUL character or half of a surrogate pair");
        }
        while (skipSpace()) {
            token();
        }
        tokens.add(new Token(Token.Kind.END, "", sql.length()));
        return tokens;
    }

    /** The end of a number, which no name may touch. */
    protected final int requireBoundary(int end) {
        if (startsName(at(end))) {
            throw Token.syntaxError("a letter follows a number", sql, end);
        }
        return end;
    }

    /** NUL outside the text. */
    protected final char at(int index) {
        return index >= 0 && index < sql.length() ? sql.charAt(index) : 0;
    }

    /** Passes over white space and comments, and tells whether more follows. */
    protected final boolean skipSpace() {
        while (position < sql.length()) {
            if (" \t\n\r\f".indexOf(at(position)) >= 0) {
                position++;
            } else if (startsLineComment()) {
                while (position < sql.length() && at(position) != '\n' && at(position) != '\r') {
                    position++;
                }
            } else if (sql.startsWith("/*", position)) {
                skipComment();
            } else {
                return true;
            }
        }
        return false;
    }

    private void skipComment() {
        int start = position;
        position += 2;
        for (int depth = 1; depth > 0; ) {
            if (position >= sql.length()) {
                throw Token.syntaxError("unclosed comment", sql, start);
            }
            boolean opens = nestsComments() && sql.startsWith("/*", position);
            int step = opens ? 1 : sql.startsWith("*/", position) ? -1 : 0;
            depth += step;
            position += step == 0 ? 1 : 2;
        }
    }

    protected final int endOfName(int start) {
        int end = start;
        while (startsName(at(end)) || isDigit(at(end)) || at(end) == '$') {
            // Text from a web page brings these along. A server would take them for letters of a name.
            if (Character.isSpaceChar(at(end)) || at(end) == '\u200B' || at(end) == '\uFEFF') {
                throw invisible(end);
            }
            end++;
        }
        return end;
    }

    protected final RowcastException invisible(int index) {
        String name = "U+%04X (%s)".formatted((int) at(index), Character.getName(at(index)));
        return Token.syntaxError("the invisible character " + name + " is outside quotes", sql, index);
    }

    protected final void add(Token.Kind kind, int end) {
        tokens.add(new Token(kind, sql.substring(position, end), position));
        position = end;
    }

    protected static boolean startsName(char character) {
        return Character.isLetter(character) || character == '_' || character >= 0x80;
    }

    protected static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }
}
