package io.rowcast.internal.dialect.common;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits queries and DDL into tokens, for databases that have a fixed set of operators. */
public final class PlainLexer extends Lexer {

    /** What only some databases have. */
    public enum Feature {
        /** In strings, as in MySQL. Before {@code %} and {@code _} the backslash stays. */
        BACKSLASH_ESCAPES,
        HASH_COMMENTS,
        SLASH_COMMENTS,
        NESTED_COMMENTS,
        /** Two dashes start a comment only before white space. */
        SPACE_AFTER_DASHES,
        /** Strings between {@code $$}. */
        DOLLAR_STRINGS
    }

    /**
     * How a database writes its tokens.
     *
     * @param nameQuotes the characters that open a quoted name. A bracket is closed by the other bracket
     * @param operators each symbol, and the spelling that its token has
     */
    public record Grammar(
            String nameQuotes, String stringQuotes, Map<String, String> operators, Set<Feature> features) {

        public Grammar {
            operators = Map.copyOf(operators);
            features = Set.copyOf(features);
        }

        /** Those of standard SQL, {@code !=}, {@code %}, and these others. */
        public static Map<String, String> operatorsWith(String... others) {
            Map<String, String> all = new HashMap<>(Map.of("!=", "<>"));
            Stream.concat(Stream.of("+", "-", "*", "/", "%", "=", "<>", "<", "<=", ">", ">=", "||"), Stream.of(others))
                    .forEach(symbol -> all.put(symbol, symbol));
            return all;
        }
    }

    private static final int MAX_OPERATOR_LENGTH = 4;
    private static final Pattern NUMBER =
            Pattern.compile("0[xX]\\p{XDigit}++|0[bB][01]++|(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

    private final Grammar grammar;

    private PlainLexer(Grammar grammar, String sql, boolean placeholders) {
        super(sql, placeholders);
        this.grammar = grammar;
    }

    /** A name without the quotes or brackets that it starts and ends with. */
    public static String unquoted(String name) {
        String inner = name.substring(1, name.length() - 1);
        String quote = name.substring(0, 1);
        return quote.equals("[") ? inner : inner.replace(quote + quote, quote);
    }

    /**
     * The last token is the end mark. Without placeholders only {@code $1} is one, and a character that starts no token is
     * punctuation.
     */
    public static List<Token> tokens(Grammar grammar, String sql, boolean placeholders) {
        return new PlainLexer(grammar, sql, placeholders).all();
    }

    /** The statements of a script, each without its semicolon. Text that cannot be split is {@code INVALID_DDL}. */
    public static List<List<Token>> statements(Grammar grammar, String ddl) {
        List<Token> all;
        try {
            all = tokens(grammar, ddl, false);
        } catch (RowcastException malformed) {
            throw ErrorCode.INVALID_DDL.exception(malformed.detail(), malformed);
        }
        List<List<Token>> statements = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).is(";") || i == all.size() - 1) {
                if (i > start) {
                    statements.add(all.subList(start, i));
                }
                start = i + 1;
            }
        }
        return statements;
    }

    @Override
    protected void token() {
        int start = position;
        char first = at(start);
        if (grammar.stringQuotes().indexOf(first) >= 0) {
            string();
        } else if (grammar.nameQuotes().indexOf(first) >= 0) {
            quotedName();
        } else if (startsName(first)) {
            add(Token.Kind.WORD, endOfName(start));
        } else if (isDigit(first) || (first == '.' && isDigit(at(start + 1)))) {
            number();
        } else if (has(Feature.DOLLAR_STRINGS) && sql.startsWith("$$", start)) {
            int closing = sql.indexOf("$$", start + 2);
            if (closing < 0) {
                throw Token.syntaxError("unclosed string", sql, start);
            }
            tokens.add(new Token(Token.Kind.STRING, sql.substring(start + 2, closing), start));
            position = closing + 2;
        } else if (!((placeholders || first == '$') && placeholder()) && !operator()) {
            if (Character.isISOControl(first)) {
                throw invisible(start);
            }
            if (placeholders && "()[],.;:".indexOf(first) < 0) {
                throw Token.syntaxError("unexpected '" + first + "'", sql, start);
            }
            add(Token.Kind.PUNCTUATION, start + (sql.startsWith("::", start) ? 2 : 1));
        }
    }

    private boolean placeholder() {
        int start = position;
        char first = at(start);
        if ((first == '$' || first == '?') && isDigit(at(start + 1))) {
            do {
                position++;
            } while (isDigit(at(position)));
            tokens.add(new Token(Token.Kind.PLACEHOLDER, "$" + sql.substring(start + 1, position), start));
        } else if (first == '?') {
            add(Token.Kind.PLACEHOLDER, start + 1);
        } else if (first == ':' && startsName(at(start + 1))) {
            add(Token.Kind.PLACEHOLDER, endOfName(start + 1));
        }
        return position > start;
    }

    private boolean operator() {
        for (int end = Math.min(sql.length(), position + MAX_OPERATOR_LENGTH); end > position; end--) {
            String spelling = grammar.operators().get(sql.substring(position, end));
            if (spelling != null) {
                tokens.add(new Token(Token.Kind.OPERATOR, spelling, position));
                position = end;
                return true;
            }
        }
        return false;
    }

    private void number() {
        Matcher number = NUMBER.matcher(sql).region(position, sql.length());
        int end = number.lookingAt() ? number.end() : position + 1;
        add(Token.Kind.NUMBER, placeholders ? requireBoundary(end) : end);
    }

    private void quotedName() {
        boolean bracket = at(position) == '[';
        char closer = bracket ? ']' : at(position);
        int end = sql.indexOf(closer, position + 1);
        while (!bracket && end >= 0 && at(end + 1) == closer) {
            end = sql.indexOf(closer, end + 2);
        }
        // SQLite takes DEFAULT "" for a string.
        if (end < 0 || (placeholders && end == position + 1)) {
            throw Token.syntaxError(end < 0 ? "unclosed quoted name" : "empty quoted name", sql, position);
        }
        add(Token.Kind.QUOTED_NAME, end + 1);
    }

    private void string() {
        int start = position++;
        char quote = at(start);
        StringBuilder value = new StringBuilder();
        while (at(position) != quote || at(position + 1) == quote) {
            if (position >= sql.length()) {
                throw Token.syntaxError("unclosed string", sql, start);
            }
            char next = at(position++);
            if (next == '\\' && has(Feature.BACKSLASH_ESCAPES)) {
                value.append(escaped(at(position++)));
            } else {
                value.append(next);
                position += next == quote ? 1 : 0;
            }
        }
        position++;
        tokens.add(new Token(Token.Kind.STRING, value.toString(), start));
    }

    private static String escaped(char letter) {
        return switch (letter) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + letter;
            default -> String.valueOf(letter);
        };
    }

    @Override
    protected boolean startsLineComment() {
        return (sql.startsWith("--", position) && (!has(Feature.SPACE_AFTER_DASHES) || at(position + 2) <= ' '))
                || (has(Feature.HASH_COMMENTS) && at(position) == '#')
                || (has(Feature.SLASH_COMMENTS) && sql.startsWith("//", position));
    }

    @Override
    protected boolean nestsComments() {
        return has(Feature.NESTED_COMMENTS);
    }

    private boolean has(Feature feature) {
        return grammar.features().contains(feature);
    }
}
