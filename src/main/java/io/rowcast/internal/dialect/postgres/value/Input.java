package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;

/** What the readers of every type share: the database's white space, and the two ways to refuse a text. */
final class Input {

    private Input() {}

    static boolean isSpace(char c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }

    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (end > start && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Trims, and lowers only A to Z. */
    static String fold(String text) {
        return Ascii.lower(trim(text));
    }

    static boolean hasDigit(String text) {
        return text.chars().anyMatch(c -> c >= '0' && c <= '9');
    }

    /** The database would refuse the text too. */
    static EvaluationException invalid(SqlType type) {
        return new EvaluationException("invalid input syntax for type " + type);
    }

    /** The database may accept the text, with a value that is not known here. */
    static RowcastException notReproduced(SqlType type, String remedy) {
        return ErrorCode.NEEDS_REREAD.exception(
                "Rowcast does not reproduce how PostgreSQL reads this form of " + type + "; " + remedy);
    }
}
