package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * A cursor over JSON text. It checks the syntax as it moves, without recursion and at any depth, and notes whether the
 * text is already as jsonb prints it, so that a cell from the database is not rebuilt.
 */
public final class JsonScanner {

    private static final int IN_ARRAY = -1;
    private static final String ESCAPES = "\"\\bfnrt/";
    private static final String ESCAPED = "\"\\\b\f\n\r\t/";

    private final String text;
    private int at;
    private boolean normal = true;

    public JsonScanner(String text) {
        this.text = text;
    }

    /**
     * Checks a whole document.
     *
     * @return true only if jsonb would print the same text; false when in doubt
     */
    static boolean check(String text) {
        JsonScanner scanner = new JsonScanner(text);
        scanner.skipValue();
        scanner.skipSpace(0);
        if (scanner.at < text.length()) {
            throw invalid();
        }
        return scanner.normal;
    }

    /** Raises if any string of a checked text has an escape that stands for no character, which json lets in. */
    public static void checkEscapes(String text) {
        if (text.contains("\\u")) {
            JsonScanner scanner = new JsonScanner(text);
            while ((scanner.at = text.indexOf('"', scanner.at)) >= 0) {
                scanner.readString();
            }
        }
    }

    /** The next character that is not white space; 0 at the end. */
    public char peek() {
        skipSpace(0);
        return current();
    }

    /** Moves past this character if it is next. */
    private boolean take(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Moves into or along an object or array in a checked text, and tells whether another member follows. */
    public boolean nextMember() {
        char mark = peek();
        at++;
        return mark != '}' && mark != ']' && !take('}') && !take(']');
    }

    /** Reads a member's key and its colon. */
    public String readKey() {
        String key = readString();
        expect(':');
        return key;
    }

    /** The next value, as written. */
    public String readText() {
        skipSpace(0);
        int start = at;
        skipValue();
        return text.substring(start, at);
    }

    /** The next value, which must be a string, without its quotes and escapes. */
    public String readString() {
        skipSpace(0);
        int start = at + 1;
        skipString();
        String written = text.substring(start, at - 1);
        return written.indexOf('\\') < 0 ? written : unescape(written);
    }

    public void skipValue() {
        // For each open container: where its last key starts, or IN_ARRAY.
        int[] open = new int[4];
        int depth = 0;
        do {
            char first = peek();
            if (first != '{' && first != '[') {
                skipScalar(first);
            } else if (take(first) && !take(first == '{' ? '}' : ']')) {
                open = depth < open.length ? open : Arrays.copyOf(open, depth * 2);
                open[depth++] = first == '{' ? skipKey(0) : IN_ARRAY;
                continue;
            }
            while (depth > 0 && !take(',')) {
                expect(open[--depth] == IN_ARRAY ? ']' : '}');
            }
            if (depth > 0) {
                skipSpace(1);
                if (open[depth - 1] != IN_ARRAY) {
                    open[depth - 1] = skipKey(open[depth - 1]);
                }
            }
        } while (depth > 0);
    }

    private int skipKey(int previous) {
        int start = at + 1;
        normal &= skipString();
        normal = normal && (previous == 0 || keyFollows(previous, start, at - 1 - start));
        expect(':');
        skipSpace(1);
        return start;
    }

    private boolean keyFollows(int previous, int start, int length) {
        int order = length - (text.indexOf('"', previous) - previous);
        for (int i = 0; order == 0 && i < length; i++) {
            order = text.charAt(start + i) - text.charAt(previous + i);
        }
        return order > 0;
    }

    private void skipScalar(char first) {
        switch (first) {
            case '"' -> skipString();
            case 't' -> skipWord("true");
            case 'f' -> skipWord("false");
            case 'n' -> skipWord("null");
            default -> skipNumber();
        }
    }

    private void skipWord(String word) {
        if (!text.startsWith(word, at)) {
            throw invalid();
        }
        at += word.length();
    }

    private void skipNumber() {
        int start = at;
        boolean negative = skipAny("-");
        boolean nonzero = !skipAny("0") && skipDigits();
        if (skipAny(".")) {
            nonzero |= skipDigits();
        }
        if (skipAny("eE")) {
            skipAny("+-");
            skipDigits();
            normal = false;
        }
        normal &= (nonzero || !negative) && at - start <= Numerics.MAX_SCALE;
    }

    /** Moves past one or more digits, and tells whether any is not zero. */
    private boolean skipDigits() {
        int start = at;
        boolean nonzero = false;
        for (char c = current(); c >= '0' && c <= '9'; c = current()) {
            nonzero |= c != '0';
            at++;
        }
        if (at == start) {
            throw invalid();
        }
        return nonzero;
    }

    /** Moves past a string, and tells whether it is ASCII without escapes. */
    private boolean skipString() {
        expect('"');
        boolean plain = true;
        for (char c = current(); c != '"'; c = current()) {
            if (c < ' ') {
                throw invalid();
            }
            at++;
            plain &= c < 0x80 && c != '\\';
            if (c == '\\') {
                skipEscape();
            }
        }
        at++;
        return plain;
    }

    private void skipEscape() {
        normal &= current() != 'u' && current() != '/';
        if (skipAny(ESCAPES)) {
            return;
        }
        skipWord("u");
        for (int i = 0; i < 4; i++, at++) {
            if (!HexFormat.isHexDigit(current())) {
                throw invalid();
            }
        }
    }

    private static String unescape(String written) {
        StringBuilder value = new StringBuilder(written.length());
        int i = 0;
        while (i < written.length()) {
            char c = written.charAt(i++);
            if (c != '\\') {
                value.append(c);
            } else if (written.charAt(i) == 'u') {
                value.append((char) HexFormat.fromHexDigits(written, i + 1, i + 5));
                i += 5;
            } else {
                value.append(ESCAPED.charAt(ESCAPES.indexOf(written.charAt(i++))));
            }
        }
        if (value.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw new EvaluationException("unsupported Unicode escape sequence in JSON");
        }
        return value.toString();
    }

    /** Moves past white space, of which jsonb prints {@code printed} spaces here. */
    private void skipSpace(int printed) {
        int start = at;
        for (char c = current(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = current()) {
            normal &= c == ' ';
            at++;
        }
        normal &= at - start == printed;
    }

    private boolean skipAny(String characters) {
        boolean found = characters.indexOf(current()) >= 0;
        at += found ? 1 : 0;
        return found;
    }

    private void expect(char expected) {
        if (!take(expected)) {
            throw invalid();
        }
    }

    private char current() {
        return at < text.length() ? text.charAt(at) : 0;
    }

    private static EvaluationException invalid() {
        return Input.invalid(SqlType.JSON);
    }
}
