package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.dialect.common.Lexer;
import io.rowcast.internal.dialect.postgres.catalog.Escapes;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a query into PostgreSQL's tokens, and the placeholders of JDBC and JPA. */
final class QueryLexer extends Lexer {

    private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`";
    private static final int MAX_OPERATOR_LENGTH = 63;
    private static final String NAME_START = "A-Za-z_\\x80-\\x{10FFFF}";
    private static final Pattern NUMBER = Pattern.compile(
            "0[xX][\\p{XDigit}_]++|0[oObB][0-7_]++|(\\d[\\d_]*+\\.?[\\d_]*+|\\.\\d[\\d_]*+)([eE][-+]?\\d++)?");
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$([" + NAME_START + "][0-9" + NAME_START + "]*+)?\\$");

    private int brackets;

    private QueryLexer(String sql, boolean placeholders) {
        super(sql, placeholders);
    }

    /** Without placeholders, a question mark belongs to an operator and a colon to a slice. */
    static List<Token> tokens(String sql, boolean placeholders) {
        return new QueryLexer(sql, placeholders).all();
    }

    @Override
    protected void token() {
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
                        ? new Token(Token.Kind.QUOTED_NAME, PostgresNames.quoted(value), start)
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

    private int endOfNumber(int start) {
        Matcher number = NUMBER.matcher(sql).region(start, sql.length());
        return requireBoundary(number.lookingAt() ? number.end() : start + 1);
    }
}
