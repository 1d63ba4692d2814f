package io.rowcast.internal.syntax;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import java.util.Locale;

/**
 * One token of a query.
 *
 * @param text a string's value, an operator's usual spelling, or else the token as written
 * @param offset where it starts in the query
 */
public record Token(Kind kind, String text, int offset) {

    public enum Kind {
        /** A keyword or a bare name. */
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        /** {@code ?}, {@code $1} or {@code :name}. */
        PLACEHOLDER,
        OPERATOR,
        PUNCTUATION,
        /** Follows the last token. */
        END
    }

    /** The word in lower case, the punctuation or the operator; empty for a token that is none of these. */
    public String keyword() {
        if (kind == Kind.WORD) {
            return isAscii() ? text.toLowerCase(Locale.ROOT) : text;
        }
        return kind == Kind.PUNCTUATION || kind == Kind.OPERATOR ? text : "";
    }

    public boolean is(String keyword) {
        return text.length() == keyword.length() && keyword().equals(keyword);
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    private boolean isAscii() {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    /** The error for a query that cannot go on with this token. */
    public RowcastException unexpected(String sql) {
        String what = kind == Kind.END ? "end of the query" : kind == Kind.STRING ? "string" : excerpt(text);
        return syntaxError("unexpected " + what, sql, offset);
    }

    public static RowcastException syntaxError(String problem, String sql, int offset) {
        if (offset > sql.length()) {
            return ErrorCode.INVALID_SQL.exception(problem + " in a shared view that the query uses");
        }
        long line = 1 + sql.chars().limit(offset).filter(unit -> unit == '\n').count();
        int column = offset - sql.lastIndexOf('\n', offset - 1);
        return ErrorCode.INVALID_SQL.exception(problem + " at line " + line + ", column " + column);
    }

    /** As {@link #syntaxError}, for a text of DDL. */
    public static RowcastException ddlError(String problem, String ddl, int offset) {
        return ErrorCode.INVALID_DDL.exception(syntaxError(problem, ddl, offset).detail());
    }

    /** A piece of a query, in quotes and short enough for a message. */
    public static String excerpt(String text) {
        return "'" + (text.length() > 64 ? text.substring(0, 61) + "..." : text) + "'";
    }
}
