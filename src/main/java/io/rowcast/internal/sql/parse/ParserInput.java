package io.rowcast.internal.sql.parse;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.Statement;

/**
 * A query respelled so that JSqlParser reads it as the database does.
 *
 * <p>JSqlParser serves many databases at once: it reserves words that ours leave free, has its own rules for quotes,
 * knows a fixed set of operators, and groups them differently. So each name, type, string and operator is replaced by a
 * numbered stand-in, and operators are joined to their operands by {@code +}. {@code a ->> 'b' IS NULL} becomes {@code
 * n0 + n1 + '2' + n3}. The parser finds the structure, and {@link OperatorSequence} applies the precedence.
 */
final class ParserInput {

    /** The parser takes tens of microseconds for each. */
    static final int MAX_TOKENS = 50_000;

    /** The text of the token that stands in for a subquery. */
    static final String SUBQUERY = "(select)";

    private static final Pattern STAND_IN = Pattern.compile("[n']([0-9]+)'?");
    private static final String SUBSCRIPT = "[";
    private static final String ARRAY = "array";
    private static final List<String> INFIX_PHRASES =
            List.of("is not distinct from", "is distinct from", "at time zone", "not in", "in");
    private static final List<String> POSTFIX_PHRASES = List.of(
            "is null",
            "is not null",
            "is true",
            "is not true",
            "is false",
            "is not false",
            "is unknown",
            "is not unknown",
            "isnull",
            "notnull");
    private static final Set<String> PHRASE_STARTS = Set.of("is", "at", "not", "in", "isnull", "notnull");
    private static final Set<String> OTHER_TESTS =
            Set.of("json", "document", "normalized", "nfc", "nfd", "nfkc", "nfkd");
    private static final Set<Token.Kind> LITERALS =
            Set.of(Token.Kind.NUMBER, Token.Kind.STRING, Token.Kind.PLACEHOLDER);
    private static final Set<String> NO_LABELS = Set.of("end", "as", "from", "where");

    private static final Set<String> INTERVAL_FIELDS = Set.of("year", "month", "day", "hour", "minute", "second", "to");

    private final String sql;
    private final List<Token> tokens;
    private final Token following;
    private final SyntaxRules rules;
    private final StringBuilder text = new StringBuilder();
    private final List<Token> standIns = new ArrayList<>();
    private final int[] starts;

    /** For each open parenthesis, the keyword before it; for a bracket, what it is for. */
    private final Deque<String> enclosing = new ArrayDeque<>();

    /** The lists and subqueries that the parser is not shown, by the token that stands in for each. */
    private final Map<Token, List<Token>> hidden = new HashMap<>();

    private int listed;
    private int next;
    private boolean afterOperand;
    private boolean selectSeen;

    /** @param following what stands in the query where these tokens have their end mark */
    ParserInput(String sql, List<Token> tokens, Token following, SyntaxRules rules, int maxTokens) {
        this.sql = sql;
        this.following = following;
        this.tokens = tokens;
        this.rules = rules;
        this.starts = new int[tokens.size()];
        try {
            while (peek(0).kind() != Token.Kind.END) {
                int first = next;
                int start = text.length();
                respell(peek(0));
                Arrays.fill(starts, first, next, start);
                if (size() > maxTokens) {
                    throw ErrorCode.NEEDS_REREAD.exception("the query has more than 50,000 tokens outside IN lists of"
                            + " literals and binds, which the engine would take too long to parse");
                }
            }
        } catch (RowcastException refusal) {
            if (refusal.code().equals(ErrorCode.INVALID_SQL.name())) {
                RareSyntax.check(tokens);
            }
            throw refusal;
        }
        RareSyntax.check(tokens);
        starts[next] = text.length();
    }

    /** How many tokens the parser is shown. */
    int size() {
        return next - listed;
    }

    Statement parse() {
        CCJSqlParser parser = CCJSqlParserUtil.newParser(text.toString());
        try {
            Statement statement = parser.Statement();
            if (parser.getToken(0).kind != CCJSqlParserConstants.EOF) {
                throw unexpected(parser.getToken(1));
            }
            return statement;
        } catch (ParseException e) {
            throw unexpected(e.currentToken == null ? parser.getToken(1) : e.currentToken.next);
        } catch (StackOverflowError e) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("the query nests too deeply for the parser", e);
        }
    }

    /** What a stand-in, {@code n7} or {@code '7'}, replaced. */
    Token original(String standIn) {
        Matcher parts = STAND_IN.matcher(standIn);
        if (!parts.lookingAt()) {
            throw ErrorCode.INVALID_SQL.exception(
                    Token.excerpt(standIn) + " is out of place. If it is a name, put it in double quotes");
        }
        Token token = standIns.get(Integer.parseInt(parts.group(1)));
        if (parts.end() < standIn.length()) {
            throw Token.syntaxError("unexpected text after " + Token.excerpt(token.text()), sql, token.offset());
        }
        return token;
    }

    /** The subquery, or the literals and placeholders of the list, that a token stands in for; else none. */
    List<Token> hidden(Token token) {
        return hidden.getOrDefault(token, List.of());
    }

    RowcastException unexpected(Token token) {
        return (token.kind() == Token.Kind.END ? following : token).unexpected(sql);
    }

    private RowcastException unexpected(net.sf.jsqlparser.parser.Token parsed) {
        int position = starts.length - 1;
        while (parsed.kind != CCJSqlParserConstants.EOF && position > 0 && starts[position] >= parsed.beginColumn) {
            position--;
        }
        return unexpected(tokens.get(position));
    }

    private void respell(Token token) {
        if (token.isName()) {
            name(token);
        } else if (token.kind() == Token.Kind.PUNCTUATION) {
            punctuation(token);
        } else if (token.is("=>")) {
            throw namedArgument();
        } else if ((token.is("*") && !afterOperand) || token.is("xor")) {
            // LIKE and BETWEEN may stand on both sides of MySQL's XOR, so the parser must know it.
            pass(token.is("*"));
        } else if (token.kind() == Token.Kind.OPERATOR) {
            operator(token.text(), 1, true);
        } else if (afterOperand) {
            throw unexpected(token);
        } else {
            next++;
            write(token.kind() == Token.Kind.STRING ? string(token) : standIn(token), true);
        }
    }

    private void punctuation(Token token) {
        switch (token.text()) {
            case "(" -> parenthesis(token);
            case "[" -> bracket(token);
            case ")", "]" -> {
                enclosing.pop();
                next++;
                write(")", true);
            }
            case "::" -> {
                if (!afterOperand) {
                    throw unexpected(token);
                }
                next++;
                operator(":: " + typeName(), 0, false);
            }
            case ":" ->
                throw SUBSCRIPT.equals(enclosing.peek())
                        ? ErrorCode.NEEDS_REREAD.exception("the query takes a slice of an array")
                        : peek(1).is("=") ? namedArgument() : unexpected(token);
            default -> pass(false);
        }
    }

    private void parenthesis(Token token) {
        if (Tokens.opensSubquery(tokens, next) && !peek(1).is("values")) {
            Token subquery = new Token(Token.Kind.PUNCTUATION, SUBQUERY, token.offset());
            int end = Tokens.after(tokens, next);
            hidden.put(subquery, tokens.subList(next, end));
            write("( " + standIn(subquery) + " )", true);
            listed += end - next - 1;
            next = end;
            return;
        }
        boolean call = afterOperand;
        enclosing.push(peek(-1).keyword());
        // The parser takes a condition as the operand of a CAST only in parentheses. AS closes them.
        write(peek(-1).is("cast") ? "( (" : "(", false);
        next++;
        if (call && peek(0).is("distinct")) {
            operator("distinct", 1, true);
        } else if (call && peek(0).is("all") && !peek(1).is("*")) {
            next++;
        }
    }

    private static RowcastException namedArgument() {
        return ErrorCode.NEEDS_REREAD.exception("the query passes an argument by name");
    }

    /** A subscript becomes an operator, and an array constructor a call of the stand-in for its bracket. */
    private void bracket(Token token) {
        if (afterOperand) {
            enclosing.push(SUBSCRIPT);
            operator(SUBSCRIPT, 1, true);
        } else if (peek(-1).is(ARRAY) || ARRAY.equals(enclosing.peek())) {
            enclosing.push(ARRAY);
            hide();
        } else {
            throw unexpected(token);
        }
        write("(", false);
    }

    private void name(Token token) {
        String word = token.keyword();
        if (peek(-1).is(".") || (afterOperand ? isBareLabel(word) : peek(-1).is("as"))) {
            hide();
        } else if (peek(-1).is("(") && "extract".equals(enclosing.peek())) {
            next++;
            write(string(token), true);
        } else if (!(afterOperand && wordOperator(word)) && !keyword(word) && !typedLiteral()) {
            hide();
        }
    }

    /** Even a keyword is a column's alias if nothing follows it in the select list. */
    private boolean isBareLabel(String word) {
        return enclosing.isEmpty()
                && (peek(1).is(",") || peek(1).is("from"))
                && !NO_LABELS.contains(word)
                && !POSTFIX_PHRASES.contains(word);
    }

    /** Handles the operators that are spelled with words. */
    private boolean wordOperator(String word) {
        if (word.equals("collate")) {
            int length = peek(2).is(".") ? 4 : 2;
            if (!peek(length - 1).isName()) {
                throw unexpected(peek(length - 1));
            }
            operator("collate " + written(next + 1, next + length), length, false);
            return true;
        }
        if (word.equals("not") && (peek(1).is("between") || peek(1).is("like") || peek(1).is("ilike"))) {
            pass(true);
            return true;
        }
        if (word.equals("between")) {
            pass(false);
            return true;
        }
        if (word.equals("filter") && peek(-1).is(")") && peek(1).is("(") && peek(2).is("where")) {
            operator(word, 3, true);
            enclosing.push(word);
            write("(", false);
            return true;
        }
        if (word.equals("escape")) {
            operator(word, 1, true);
            return true;
        }
        if (!PHRASE_STARTS.contains(word) || (word.equals("in") && "position".equals(enclosing.peek()))) {
            return false;
        }
        if (word.equals("is")
                && OTHER_TESTS.contains(peek(peek(1).is("not") ? 2 : 1).keyword())) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses IS JSON, IS DOCUMENT or IS NORMALIZED");
        }
        return phrase(INFIX_PHRASES, true) || phrase(POSTFIX_PHRASES, false);
    }

    private boolean phrase(List<String> phrases, boolean infix) {
        for (String phrase : phrases) {
            String[] words = phrase.split(" ", -1);
            if (IntStream.range(0, words.length).allMatch(i -> peek(i).is(words[i]))) {
                operator(phrase, words.length, infix);
                if (phrase.endsWith("in") && peek(0).is("(")) {
                    hideLiteralList();
                }
                return true;
            }
        }
        return false;
    }

    private void hideLiteralList() {
        List<Token> literals = new ArrayList<>();
        int length = 0;
        do {
            Token token = peek(++length);
            if (token.is("-") && peek(length + 1).kind() == Token.Kind.NUMBER) {
                token = new Token(Token.Kind.NUMBER, "-" + peek(++length).text(), token.offset());
            }
            if (!LITERALS.contains(token.kind())) {
                return;
            }
            literals.add(token);
        } while (peek(++length).is(","));
        if (peek(length).is(")")) {
            hidden.put(peek(0), literals);
            write(standIn(peek(0)), true);
            next += length + 1;
            listed += length;
        }
    }

    private boolean keyword(String word) {
        if (next == 0 && Keywords.CLAUSES.contains(word)) {
            // A clause on its own, as SelectParser shows it.
            selectSeen = true;
            next += word.equals("group") || word.equals("order") ? 2 : 1;
            write(word.equals("having") || word.equals("on") ? "select null where" : "select", false);
            return true;
        }
        boolean call = peek(1).is("(");
        if (word.equals("values") && call) {
            throw ErrorCode.NEEDS_REREAD.exception(Keywords.VALUES);
        }
        String reason = Keywords.unservedReason(word);
        if (reason != null && !isServedHere(word, call)) {
            throw ErrorCode.NEEDS_REREAD.exception(reason);
        }
        if (word.equals("select")) {
            selectSeen = true;
            pass(false);
            next += peek(0).is("all") ? 1 : 0;
        } else if (word.equals("not") && !afterOperand) {
            operator(word, 1, true);
        } else if (word.equals("as") && "cast".equals(enclosing.peek())) {
            write(")", true);
            pass(false);
            write(standIn(new Token(Token.Kind.WORD, typeName(), peek(0).offset())), true);
        } else if (word.equals(ARRAY) && !afterOperand && peek(1).is("[")) {
            next++;
        } else if (Keywords.OPENING.contains(word) || (call && Keywords.SPECIAL_FUNCTIONS.contains(word))) {
            if ("substring".equals(enclosing.peek()) && (word.equals("from") || word.equals("for"))) {
                startOfSubstring(word);
            }
            pass(false);
        } else if (Keywords.CLOSING.contains(word)) {
            pass(true);
        } else {
            return false;
        }
        return true;
    }

    /** The parser needs the FROM that {@code SUBSTRING(a FOR n)} leaves out. */
    private void startOfSubstring(String word) {
        enclosing.pop();
        enclosing.push("");
        if (word.equals("for")) {
            write("from " + standIn(new Token(Token.Kind.NUMBER, "1", peek(0).offset())), true);
        }
    }

    private boolean isServedHere(String word, boolean call) {
        if (Keywords.AFTER_CALL.contains(word)) {
            return !peek(-1).is(")");
        }
        return switch (word) {
            case "select" -> !selectSeen;
            case "left", "right" -> call;
            case "for" -> !peek(1).is("update") && !peek(1).is("share") && !enclosing.isEmpty();
            default -> false;
        };
    }

    /** Turns {@code date '2024-01-31'} and {@code interval '1' day} into casts. */
    private boolean typedLiteral() {
        int end = afterOperand ? next : rules.endOfTypeName(tokens, next);
        if (end == next || tokens.get(end).kind() != Token.Kind.STRING) {
            return false;
        }
        int after = end + 1;
        while (peek(0).is("interval")
                && INTERVAL_FIELDS.contains(tokens.get(after).keyword())) {
            after++;
        }
        String name = rules.literalType((written(next, end) + " " + written(end + 1, after)).strip());
        String type = standIn(new Token(Token.Kind.WORD, name, peek(0).offset()));
        next = after;
        write("cast ( " + string(tokens.get(end)) + " as " + type + " )", true);
        return true;
    }

    private String typeName() {
        Token first = peek(0);
        if (!first.isName()) {
            throw unexpected(first);
        }
        int start = next;
        next = rules.endOfTypeName(tokens, start);
        return written(start, next);
    }

    private String written(int start, int end) {
        StringBuilder written = new StringBuilder();
        for (int i = start; i < end; i++) {
            Token token = tokens.get(i);
            boolean spaced = i > start
                    && (token.isName()
                            ? !tokens.get(i - 1).is(".")
                            : token.kind() == tokens.get(i - 1).kind());
            written.append(spaced ? " " : "").append(token.text());
        }
        return written.toString();
    }

    private void operator(String spelling, int length, boolean operandFollows) {
        String standIn = standIn(new Token(Token.Kind.OPERATOR, spelling, peek(0).offset()));
        next += length;
        write((afterOperand ? "+ " : "") + standIn + (operandFollows ? " +" : ""), !operandFollows);
    }

    private void hide() {
        write(standIn(tokens.get(next++)), true);
    }

    private void pass(boolean endsOperand) {
        write(tokens.get(next++).keyword(), endsOperand);
    }

    private void write(String piece, boolean endsOperand) {
        text.append(piece).append(' ');
        afterOperand = endsOperand;
    }

    private String string(Token token) {
        return "'" + standIn(token).substring(1) + "'";
    }

    private String standIn(Token token) {
        standIns.add(token);
        return "n" + (standIns.size() - 1);
    }

    /** The token at a distance from the next one; the end where there is none. */
    private Token peek(int distance) {
        int position = next + distance;
        return tokens.get(position < 0 || position >= tokens.size() ? tokens.size() - 1 : position);
    }
}
