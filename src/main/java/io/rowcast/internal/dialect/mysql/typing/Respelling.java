package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Gives MySQL's own spellings the tokens that the parser knows. Each can be written back. */
final class Respelling {

    /** The parser reserves them, and MySQL does not. */
    private static final Set<String> FREE_WORDS = KnownFunctions.words("""
            user session_user current_schema current_catalog only similar overlaps variadic placing symmetric asymmetric
            ilike tablesample notnull array end full at
            """);

    /** An operator, and no name, follows each of these. */
    private static final Set<String> BEFORE_OPERAND = KnownFunctions.words("""
            select distinct all where on having by and or not xor when then else case between like escape in is as
            limit offset from for interval leading trailing both
            """);

    private static final Set<String> SELECT_HINTS = KnownFunctions.words("""
            straight_join high_priority sql_small_result sql_big_result sql_buffer_result sql_no_cache sql_cache
            sql_calc_found_rows
            """);

    private static final Set<String> INDEX_HINTS = Set.of("use", "force", "ignore");
    private static final Set<String> FIELDS =
            Set.of("year", "quarter", "month", "day", "hour", "minute", "second", "microsecond");

    private final List<Token> tokens;
    private final boolean pipesConcatenate;
    private final List<Token> result = new ArrayList<>();
    private int next;
    private int openCases;

    Respelling(List<Token> tokens, boolean pipesConcatenate) {
        this.tokens = tokens;
        this.pipesConcatenate = pipesConcatenate;
    }

    List<Token> result() {
        while (next < tokens.size()) {
            if (skipsHint()) {
                continue;
            }
            Token token = tokens.get(next++);
            result.add(
                    switch (token.kind()) {
                        case OPERATOR -> operator(token);
                        case WORD -> last().is(".") || last().is("as") ? token : word(token);
                        case STRING -> string(token);
                        default -> token;
                    });
        }
        return result;
    }

    /** A hint changes no result. */
    private boolean skipsHint() {
        int start = next;
        String word = Tokens.keyword(tokens, next);
        Token following = Tokens.at(tokens, next + 1);
        if (SELECT_HINTS.contains(word) && (last().is("select") || last().is("distinct") || last().is("all"))) {
            next++;
        } else if (INDEX_HINTS.contains(word) && (following.is("index") || following.is("key"))) {
            int list = Tokens.find(tokens, next, i -> tokens.get(i).is("("));
            next = list < tokens.size() && Tokens.after(tokens, list) < tokens.size()
                    ? Tokens.after(tokens, list)
                    : next;
        } else if ((word.equals("partition") && following.is("("))
                || (word.equals("for") && following.is("system_time"))) {
            throw ErrorCode.INVALID_SQL.exception("a query cannot choose partitions or past versions of a table");
        }
        return next > start;
    }

    private Token operator(Token token) {
        return switch (token.text()) {
            case "<=>" -> as(token, Token.Kind.OPERATOR, MySqlSyntax.NULL_SAFE_EQUAL);
            case "&&" -> as(token, Token.Kind.WORD, "and");
            case "||" -> pipesConcatenate ? token : as(token, Token.Kind.WORD, "or");
            default -> token;
        };
    }

    private Token word(Token token) {
        String word = token.keyword();
        Token following = Tokens.at(tokens, next);
        if ((word.equals("x") || word.equals("b"))
                && following.kind() == Token.Kind.STRING
                && following.offset() == token.offset() + 1) {
            if (!following.text().matches(word.equals("x") ? "(\\p{XDigit}{2})*+" : "[01]*+")) {
                throw ErrorCode.INVALID_SQL.exception(
                        "a literal of bytes or bits has other characters than their digits");
            }
            next++;
            return as(token, Token.Kind.NUMBER, word + "'" + following.text() + "'");
        }
        if (word.equals("case") || (word.equals("end") && openCases > 0 && followsOperand())) {
            openCases += word.equals("case") ? 1 : -1;
            return token;
        }
        if (FREE_WORDS.contains(word) && !following.is("(") && !endsFetch(word)) {
            return as(token, Token.Kind.QUOTED_NAME, "`" + token.text() + "`");
        }
        if (word.equals("extract")
                && following.is("(")
                && FIELDS.contains(Tokens.keyword(tokens, next + 1))
                && Tokens.at(tokens, next + 2).is("from")) {
            result.add(tokens.get(next + 1));
            next += 3;
            return following;
        }
        if (word.equals("not") && (following.is("regexp") || following.is("rlike"))) {
            next++;
            return as(token, Token.Kind.OPERATOR, "not regexp");
        }
        return switch (word) {
            case "div", "xor", "regexp" -> as(token, Token.Kind.OPERATOR, word);
            case "rlike" -> as(token, Token.Kind.OPERATOR, "regexp");
            case "mod" -> followsOperand() ? as(token, Token.Kind.OPERATOR, "%") : token;
            case "straight_join" -> as(token, Token.Kind.WORD, "join");
            case "distinctrow" -> as(token, Token.Kind.WORD, "distinct");
            default -> token;
        };
    }

    /** Strings side by side are one, and one after AS is a name. */
    private Token string(Token token) {
        if (last().is("as")) {
            return as(token, Token.Kind.QUOTED_NAME, "`" + token.text().replace("`", "``") + "`");
        }
        StringBuilder whole = new StringBuilder(token.text());
        while (Tokens.at(tokens, next).kind() == Token.Kind.STRING) {
            whole.append(tokens.get(next++).text());
        }
        return as(token, Token.Kind.STRING, whole.toString());
    }

    private boolean endsFetch(String word) {
        return word.equals("only") && (last().is("row") || last().is("rows"));
    }

    private boolean followsOperand() {
        Token last = last();
        return switch (last.kind()) {
            case WORD -> !BEFORE_OPERAND.contains(Tokens.keyword(result, result.size() - 1));
            case PUNCTUATION -> last.is(")");
            case OPERATOR, END -> false;
            default -> true;
        };
    }

    private Token last() {
        return Tokens.at(result, result.size() - 1);
    }

    private static Token as(Token token, Token.Kind kind, String text) {
        return new Token(kind, text, token.offset());
    }
}
