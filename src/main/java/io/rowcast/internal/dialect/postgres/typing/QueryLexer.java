package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.postgres.catalog.Escapes;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a query into PostgreSQL's tokens, and the placeholders of JDBC and JPA. */
final class QueryLexer {

    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`";
    private static final int MAX_OPERATOR_LENGTH = 63;
    private static final String NAME_START = "A-Za-z_\\x80-\\x{10FFFF}";
    private static final Pattern NUMBER = Pattern.compile(
            "0[xX][\\p{XDigit}_]++|0[oObB][0-7_]++|(\\d[\\d_]*+\\.?[\\d_]*+|\\.\\d[\\d_]*+)([eE][-+]?\\d++)?");
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$([" + NAME_START + "][0-9" + NAME_START + "]*+)?\\$");

    private final String sql;
    private final boolean placeholders;
    private final List<Token> tokens = new ArrayList<>();
    private int position;
    private int brackets;

    private QueryLexer(String sql, boolean placeholders) {
        this.sql = sql;
        this.placeholders = placeholders;
        this.position = sql.startsWith("\uFEFF") ? 1 : 0;
    }

    /** Without placeholders, a question mark belongs to an operator and a colon to a slice. */
    static List<Token> tokens(String sql, boolean placeholders) {
        if (sql.indexOf(0) >= 0 || !StandardCharsets.UTF_8.newEncoder().canEncode(sql)) {
            throw ErrorCode.INVALID_SQL.exception("the query holds a NUL character or half of a surrogate pair");
        }
        QueryLexer lexer = new QueryLexer(sql, placeholders);
        while (lexer.skipSpace()) {
            lexer.token();
        }
        lexer.tokens.add(new Token(Token.Kind.END, "", sql.length()));
        return lexer.tokens;
    }

    private void token() {
        int start = position;
        char first = at(start);
        if (first == '\'' || ((first == 'e' || first == 'E') && at(start + 1) == '\'')) {
            string();
        } else if (sql.regionMatches(true, start, "u&'", 0, 3) || sql.regionMatches(true, start, "u&\"", 0, 3)) {
            withUnicodeEscapes();
        } else if (first == '"') {
            quotedName();
        } else if (startsName(first)) {
            add(Token.Kind.WORD, endOfName(start));
        } else if (isDigit(first) || (first == '.' && isDigit(at(start + 1)))) {
            add(Token.Kind.NUMBER, endOfNumber(start));
        } else if (first == '$') {
            dollar();
        } else if (placeholders && first == '?' && at(start + 1) != '?') {
            add(Token.Kind.PLACEHOLDER, start + 1);
        } else if (first == '?' || OPERATOR_CHARACTERS.indexOf(first) >= 0) {
            operator();
        } else if (placeholders && first == ':' && startsName(at(start + 1)) && !isSliceColon(start)) {
            add(Token.Kind.PLACEHOLDER, endOfName(start + 1));
        } else if ("()[],.;:".indexOf(first) >= 0) {
            brackets += first == '[' ? 1 : first == ']' ? -1 : 0;
            add(Token.Kind.PUNCTUATION, start + (sql.startsWith("::", start) ? 2 : 1));
        } else {
            throw Character.isISOControl(first)
                    ? invisible(start)
                    : Token.syntaxError("unexpected '" + first + "'", sql, start);
        }
    }

    private RowcastException invisible(int index) {
        String name = "U+%04X (%s)".formatted((int) at(index), Character.getName(at(index)));
        return Token.syntaxError("the invisible character " + name + " is outside quotes", sql, index);
    }

    private boolean isSliceColon(int colon) {
        char before = at(colon - 1);
        return brackets > 0 && (startsName(before) || isDigit(before) || ")]\"".indexOf(before) >= 0);
    }

    private void quotedName() {
        int end = closingQuote(position, false) + 1;
        if (end == position + 2) {
            throw Token.syntaxError("empty quoted name", sql, position);
        }
        add(Token.Kind.QUOTED_NAME, end);
    }

    /** The token holds the characters themselves. */
    private void withUnicodeEscapes() {
        int start = position;
        position += "u&".length();
        boolean name = at(position) == '"';
        if (name) {
            quotedName();
        } else {
            string();
        }
        String written = tokens.remove(tokens.size() - 1).text();
        String body = name ? written.substring(1, written.length() - 1).replace("\"\"", "\"") : written;
        String value = Escapes.decodeUnicode(body, unicodeEscape())
                .orElseThrow(() -> Token.syntaxError("invalid Unicode escape", sql, start));
        tokens.add(
                name
                        ? new Token(Token.Kind.QUOTED_NAME, '"' + value.replace("\"", "\"\"") + '"', start)
                        : new Token(Token.Kind.STRING, value, start));
    }

    private char unicodeEscape() {
        skipSpace();
        int start = position;
        if (!new Token(Token.Kind.WORD, sql.substring(start, endOfName(start)), start).is("uescape")) {
            return '\\';
        }
        position = endOfName(start);
        if (skipSpace() && at(position) == '\'') {
            string();
            String escape = tokens.remove(tokens.size() - 1).text();
            if (escape.matches("[\\p{Graph}&&[^\\p{XDigit}+'\"]]")) {
                return escape.charAt(0);
            }
        }
        throw Token.syntaxError("UESCAPE needs one character in quotes", sql, start);
    }

    private void string() {
        int start = position;
        boolean escapes = at(start) != '\'';
        StringBuilder body = new StringBuilder();
        position += escapes ? 1 : 0;
        int end;
        // A string goes on in the next one if a line break lies between them.
        do {
            end = closingQuote(position, escapes) + 1;
            body.append(sql, position + 1, end - 1);
            position = end;
        } while (skipSpace() && at(position) == '\'' && continuesString(sql.substring(end, position)));
        String text = body.toString().replace("''", "'");
        String value = escapes
                ? Escapes.decodeCStyle(text)
                        .orElseThrow(() -> Token.syntaxError("invalid escape in the string", sql, start))
                : text;
        tokens.add(new Token(Token.Kind.STRING, value, start));
    }

    /** Line comments may lie in the gap, whatever they hold, but no other comment. */
    private static boolean continuesString(String gap) {
        return (gap.contains("\n") || gap.contains("\r"))
                && gap.lines().noneMatch(line -> line.stripLeading().startsWith("/*"));
    }

    private int closingQuote(int opening, boolean escapes) {
        char quote = at(opening);
        int i = opening + 1;
        while (i < sql.length()) {
            if (at(i) == quote && at(i + 1) != quote) {
                return i;
            }
            i += at(i) == quote || (escapes && at(i) == '\\') ? 2 : 1;
        }
        throw Token.syntaxError("unclosed " + (quote == '"' ? "quoted name" : "string"), sql, opening);
    }

    private void dollar() {
        int start = position;
        if (isDigit(at(start + 1))) {
            int end = start + 1;
            while (isDigit(at(end))) {
                end++;
            }
            add(Token.Kind.PLACEHOLDER, requireBoundary(end));
            return;
        }
        Matcher tag = DOLLAR_TAG.matcher(sql).region(start, sql.length());
        int closing = tag.lookingAt() ? sql.indexOf(tag.group(), tag.end()) : -1;
        if (closing < 0) {
            throw Token.syntaxError("stray '$' or unclosed dollar-quoted string", sql, start);
        }
        tokens.add(new Token(Token.Kind.STRING, sql.substring(tag.end(), closing), start));
        position = closing + tag.group().length();
    }

    private void operator() {
        int start = position;
        int end = start;
        while (!sql.startsWith("--", end) && !sql.startsWith("/*", end)) {
            if (placeholders && sql.startsWith("??", end)) {
                end += 2;
            } else if ((!placeholders && at(end) == '?') || OPERATOR_CHARACTERS.indexOf(at(end)) >= 0) {
                end++;
            } else {
                break;
            }
            if (end - start > MAX_OPERATOR_LENGTH) {
                throw Token.syntaxError("operator too long", sql, start);
            }
        }
        // In a<-1 the minus is a sign. Only an operator with a character that standard SQL lacks may end in one.
        if (sql.substring(start, end).chars().allMatch(character -> "+-*/<>=".indexOf(character) >= 0)) {
            while (end > start + 1 && (at(end - 1) == '+' || at(end - 1) == '-')) {
                end--;
            }
        }
        String symbol = placeholders ? sql.substring(start, end).replace("??", "?") : sql.substring(start, end);
        tokens.add(new Token(Token.Kind.OPERATOR, symbol.equals("!=") ? "<>" : symbol, start));
        position = end;
    }

    /** Passes over white space and comments, and tells whether more follows. */
    private boolean skipSpace() {
        while (position < sql.length()) {
            if (" \t\n\r\f".indexOf(at(position)) >= 0) {
                position++;
            } else if (sql.startsWith("--", position)) {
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
        int depth = 0;
        do {
            if (position >= sql.length()) {
                throw Token.syntaxError("unclosed comment", sql, start);
            }
            int step = sql.startsWith("/*", position) ? 1 : sql.startsWith("*/", position) ? -1 : 0;
            depth += step;
            position += step == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private int endOfName(int start) {
        int end = start;
        while (startsName(at(end)) || isDigit(at(end)) || at(end) == '$') {
            // Text from a web page brings these along. The server would take them for letters of a name.
            if (Character.isSpaceChar(at(end)) || at(end) == '\u200B' || at(end) == '\uFEFF') {
                throw invisible(end);
            }
            end++;
        }
        return end;
    }

    private int endOfNumber(int start) {
        Matcher number = NUMBER.matcher(sql).region(start, sql.length());
        return requireBoundary(number.lookingAt() ? number.end() : start + 1);
    }

    private int requireBoundary(int end) {
        if (startsName(at(end))) {
            throw Token.syntaxError("a letter follows a number", sql, end);
        }
        return end;
    }

    private void add(Token.Kind kind, int end) {
        tokens.add(new Token(kind, sql.substring(position, end), position));
        position = end;
    }

    private char at(int index) {
        return index >= 0 && index < sql.length() ? sql.charAt(index) : 0;
    }

    private static boolean startsName(char character) {
        return Character.isLetter(character) || character == '_' || character >= 0x80;
    }

    private static boolean isDigit(char character) {
        return character >= '0' && character <= '9';
    }
}
