package io.rowcast.internal.dialect.sqlite.typing;

import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Respells what only SQLite has, in ways that mean the same to it and that the analyzer knows. */
public final class SqliteTokens {

    public static final PlainLexer.Grammar GRAMMAR = grammar();

    /** With several arguments {@code min} and {@code max} are no aggregates, so they go by this and their name. */
    static final String SCALAR = "scalar ";

    /** Keywords of other databases, which are names here. */
    private static final Set<String> FREE = KnownFunctions.words("""
            array asymmetric at both current_catalog current_role current_schema current_user extract fetch for ilike
            lateral leading localtime localtimestamp only overlaps overlay placing position session_user similar
            substring symmetric tablesample trailing trim user variadic within
            """);

    private static final Set<String> BEFORE_OPERAND = KnownFunctions.words("""
            all and as between by case distinct else escape from having in is join like limit not offset on or select
            then when where
            """);

    private static final Set<String> MATCHES = Set.of("glob", "regexp", "match");
    private static final Set<String> TESTED = Set.of("null", "true", "false");
    private static final Pattern BYTES = Pattern.compile("(?:\\p{XDigit}{2})*+");

    /** Any deeper, the query is refused later. */
    private static final int MAX_NESTING = 130;

    private final String sql;
    private final List<Token> written;
    private final List<Token> respelled = new ArrayList<>();

    /** For each open parenthesis, where the token before it is among the respelled ones. */
    private final Deque<Integer> callers = new ArrayDeque<>();

    private int next;

    private SqliteTokens(String sql, List<Token> written) {
        this.sql = sql;
        this.written = written;
    }

    static List<Token> respelled(String sql, List<Token> written) {
        SqliteTokens tokens = new SqliteTokens(sql, written);
        while (tokens.next < written.size()) {
            tokens.step(written.get(tokens.next++));
        }
        return tokens.respelled;
    }

    /** Names ignore the case of ASCII letters, even in quotes. */
    public static String storedName(String written) {
        char first = written.isEmpty() ? ' ' : written.charAt(0);
        if (written.length() < 2 || GRAMMAR.nameQuotes().indexOf(first) < 0) {
            return Ascii.lower(written);
        }
        return Ascii.lower(PlainLexer.unquoted(written));
    }

    /** In double quotes, a name that is not found would silently become a string. */
    public static String quoted(String stored) {
        return '`' + stored.replace("`", "``") + '`';
    }

    /** The name by which SQLite knows a function. */
    public static String functionName(String stored) {
        return stored.equals(SCALAR + "min") || stored.equals(SCALAR + "max")
                ? stored.substring(SCALAR.length())
                : stored;
    }

    private static PlainLexer.Grammar grammar() {
        Map<String, String> operators = PlainLexer.Grammar.operatorsWith("&", "|", "~", "<<", ">>", "->", "->>");
        operators.put("==", "=");
        return new PlainLexer.Grammar("\"`[", "'", operators, Set.of());
    }

    private void step(Token token) {
        String word = token.keyword();
        if (word.equals("x") && ahead(0).kind() == Token.Kind.STRING && ahead(0).offset() == token.offset() + 1) {
            blob(token, written.get(next++).text());
        } else if (word.equals("is")) {
            is(token);
        } else if (word.equals("in") && ahead(0).isName()) {
            inTable(token);
        } else if (MATCHES.contains(word) && followsOperand()) {
            add(Token.Kind.OPERATOR, word, token);
        } else if (word.equals("not") && followsOperand() && MATCHES.contains(ahead(0).keyword())) {
            add(Token.Kind.OPERATOR, "not " + written.get(next++).keyword(), token);
        } else if (word.equals("not") && followsOperand() && ahead(0).is("null")) {
            add(Token.Kind.WORD, "notnull", written.get(next++));
        } else if (FREE.contains(word)) {
            add(Token.Kind.QUOTED_NAME, word, token);
        } else {
            followCalls(word);
            if (word.equals("right") || word.equals("full")) {
                spellOutCommas();
            }
            respelled.add(token);
            if (word.equals("with") && callers.size() < MAX_NESTING && looksAhead()) {
                add(Token.Kind.WORD, "recursive", token);
            }
        }
    }

    private void blob(Token prefix, String digits) {
        if (!BYTES.matcher(digits).matches()) {
            throw Token.syntaxError("a blob needs two hexadecimal digits for each byte", sql, prefix.offset());
        }
        add(Token.Kind.NUMBER, "x'" + digits + "'", prefix);
    }

    /** IS takes any operand, so in {@code a IS NULL + 1} it does not end at the NULL. */
    private void is(Token is) {
        respelled.add(is);
        boolean negated = ahead(0).is("not");
        Token operand = ahead(negated ? 1 : 0);
        Token after = ahead(negated ? 2 : 1);
        boolean goesOn =
                after.is("collate") || (after.kind() == Token.Kind.OPERATOR && !after.is("=") && !after.is("<>"));
        if (operand.is("distinct") || (TESTED.contains(operand.keyword()) && !goesOn)) {
            return;
        }
        next += negated ? 1 : 0;
        for (String word : negated ? List.of("distinct", "from") : List.of("not", "distinct", "from")) {
            add(Token.Kind.WORD, word, is);
        }
    }

    private void inTable(Token in) {
        int end = next + (ahead(1).is(".") && ahead(2).isName() ? 3 : 1);
        respelled.add(in);
        if (!Tokens.at(written, end).is("(")) {
            add(Token.Kind.PUNCTUATION, "(", in);
            add(Token.Kind.WORD, "select", in);
            add(Token.Kind.OPERATOR, "*", in);
            add(Token.Kind.WORD, "from", in);
            while (next < end) {
                step(written.get(next++));
            }
            add(Token.Kind.PUNCTUATION, ")", in);
        }
    }

    /** A comma is a join like any other, so a RIGHT JOIN puts NULLs in the place of what stands before it too. */
    private void spellOutCommas() {
        if (!ahead(0).is("join") && !ahead(0).is("outer")) {
            return;
        }
        int depth = 0;
        for (int i = respelled.size() - 1; i >= 0 && depth >= 0; i--) {
            Token before = respelled.get(i);
            depth += before.is(")") ? 1 : before.is("(") ? -1 : 0;
            if (depth == 0 && (Tokens.isFrom(respelled, i) || (before.is("join") && isAfterRightOrFull(i)))) {
                return;
            }
            if (depth == 0 && before.is(",")) {
                respelled.set(i, new Token(Token.Kind.WORD, "join", before.offset()));
                respelled.add(i, new Token(Token.Kind.WORD, "cross", before.offset()));
            }
        }
    }

    private boolean isAfterRightOrFull(int join) {
        String side =
                Tokens.keyword(respelled, join - (Tokens.at(respelled, join - 1).is("outer") ? 2 : 1));
        return side.equals("right") || side.equals("full");
    }

    /** Whether a WITH query may read itself or a later one, which needs no RECURSIVE here. */
    private boolean looksAhead() {
        Set<String> read = new HashSet<>();
        int i = next;
        while (Tokens.at(written, i).isName() && !written.get(i).is("recursive")) {
            String name = storedName(written.get(i).text());
            int as = Tokens.at(written, i + 1).is("(") ? Tokens.after(written, i + 1) : i + 1;
            if (!Tokens.at(written, as).is("as")) {
                return false;
            }
            int start = Tokens.find(written, as, at -> written.get(at).is("("));
            i = Math.min(Tokens.after(written, start), written.size());
            boolean compound = false;
            for (int at = start + 1; at < i; at++) {
                Token before = written.get(at - 1);
                compound |= before.is("union");
                if (written.get(at).isName()
                        && (before.is("from") || before.is("join") || (compound && before.is(",")))) {
                    read.add(storedName(written.get(at).text()));
                }
            }
            if (read.contains(name) || !Tokens.at(written, i++).is(",")) {
                return read.contains(name);
            }
        }
        return false;
    }

    private void followCalls(String symbol) {
        if (symbol.equals("(")) {
            callers.push(respelled.size() - 1);
        } else if (symbol.equals(")")) {
            callers.poll();
        } else if (symbol.equals(",") && !callers.isEmpty()) {
            Token caller = Tokens.at(respelled, callers.element());
            String name = caller.isName() ? storedName(caller.text()) : "";
            if (name.equals("min") || name.equals("max")) {
                respelled.set(
                        callers.element(), new Token(Token.Kind.QUOTED_NAME, quoted(SCALAR + name), caller.offset()));
            }
        }
    }

    private boolean followsOperand() {
        return endsOperand(Tokens.at(respelled, respelled.size() - 1));
    }

    static boolean endsOperand(Token before) {
        return switch (before.kind()) {
            case WORD -> !BEFORE_OPERAND.contains(before.keyword());
            case PUNCTUATION -> before.is(")");
            case OPERATOR, END -> false;
            case QUOTED_NAME, STRING, NUMBER, PLACEHOLDER -> true;
        };
    }

    private Token ahead(int distance) {
        return Tokens.at(written, next + distance);
    }

    private void add(Token.Kind kind, String text, Token place) {
        respelled.add(new Token(kind, text, place.offset()));
    }
}
