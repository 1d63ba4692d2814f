package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.common.PlainSyntax;
import io.rowcast.internal.dialect.common.SqlWriting;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2's tokens, precedence and names for result columns. */
public final class H2Syntax extends PlainSyntax {

    public static final PlainLexer.Grammar GRAMMAR = new PlainLexer.Grammar(
            "\"`",
            "'",
            PlainLexer.Grammar.operatorsWith("&", "&&", "~", "~*", "!~", "!~*", "@"),
            Set.of(
                    PlainLexer.Feature.SLASH_COMMENTS,
                    PlainLexer.Feature.NESTED_COMMENTS,
                    PlainLexer.Feature.DOLLAR_STRINGS));

    /** Their first argument is a unit of time, as a word or as a string. */
    private static final Set<String> TAKING_UNITS =
            Set.of("dateadd", "datediff", "timestampadd", "timestampdiff", "date_trunc");

    /** Keywords that begin what only the database can parse. */
    private static final Set<String> UNSERVED = Set.of("qualify", "minus", "rownum", "regexp", "system_user", "unique");

    private static final Set<String> UNSERVED_PHRASES = Set.of(
            "is of",
            "not of",
            "use index",
            "percent rows",
            "percent row",
            "next value",
            "current value",
            "convert (",
            "format json",
            "ignore nulls",
            "respect nulls",
            "null on",
            "absent on");

    private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\(\\\\|\\+\\p{XDigit}{6}|\\p{XDigit}{4})");

    private final H2Settings settings;

    H2Syntax(H2Settings settings) {
        super(GRAMMAR);
        this.settings = settings;
    }

    @Override
    public List<Token> tokens(String sql) {
        return respelled(super.tokens(sql));
    }

    @Override
    public List<Token> tokensWithoutPlaceholders(String sql) {
        return respelled(super.tokensWithoutPlaceholders(sql));
    }

    /** Decodes {@code U&'\00e9'}, drops the N of {@code N'a'}, and makes strings of units of time. */
    public static List<Token> respelled(List<Token> tokens) {
        List<Token> all = new ArrayList<>();
        int i = 0;
        while (i < tokens.size()) {
            Token token = tokens.get(i);
            Token next = Tokens.at(tokens, i + 1);
            Token third = Tokens.at(tokens, i + 2);
            if (token.is("u") && next.is("&") && third.offset() == token.offset() + 2) {
                all.add(new Token(third.kind(), decoded(third.text()), token.offset()));
                i += 2;
            } else if (token.kind() == Token.Kind.WORD
                    && next.is(",")
                    && Tokens.at(tokens, i - 1).is("(")
                    && TAKING_UNITS.contains(Tokens.keyword(tokens, i - 2))) {
                all.add(new Token(Token.Kind.STRING, token.keyword(), token.offset()));
            } else if (!(token.is("n") && next.kind() == Token.Kind.STRING && next.offset() == token.offset() + 1)) {
                all.add(token);
            }
            i++;
        }
        return all;
    }

    private static String decoded(String text) {
        return UNICODE_ESCAPE.matcher(text).replaceAll(escape -> {
            int point = escape.group(1).equals("\\") ? '\\' : Integer.parseInt(escape.group(1), 16);
            if (!Character.isValidCodePoint(point)) {
                throw ErrorCode.INVALID_SQL.exception("a Unicode escape is out of range");
            }
            return Matcher.quoteReplacement(Character.toString(point));
        });
    }

    @Override
    public Optional<String> unserved(List<Token> tokens) {
        return Optional.ofNullable(obstacle(tokens));
    }

    private static @Nullable String obstacle(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            String word = Tokens.keyword(tokens, i);
            Token next = Tokens.at(tokens, i + 1);
            boolean counts = next.kind() == Token.Kind.NUMBER || next.kind() == Token.Kind.PLACEHOLDER || next.is("(");
            String phrase = word + " " + next.keyword();
            if (UNSERVED.contains(word) || (word.equals("top") && counts)) {
                return "the query uses " + word.toUpperCase(Locale.ROOT);
            }
            if (UNSERVED_PHRASES.contains(phrase) || (word.equals("format") && next.kind() == Token.Kind.STRING)) {
                return "the query uses " + phrase.replace("(", "").strip().toUpperCase(Locale.ROOT);
            }
            if (tokens.get(i).kind() == Token.Kind.STRING && next.kind() == Token.Kind.STRING) {
                return "the query writes a string in several parts";
            }
            if (word.equals("in") && listsConstantRows(tokens, i + 1)) {
                return "the query has IN with a list of literal rows, for which H2 treats NULL in its own way";
            }
            if (word.equals("@")) {
                return "the query reads a session's variable";
            }
        }
        return null;
    }

    private static boolean listsConstantRows(List<Token> tokens, int opening) {
        if (!Tokens.at(tokens, opening).is("(")
                || !Tokens.at(tokens, opening + 1).is("(")
                || Tokens.opensSubquery(tokens, opening + 1)) {
            return false;
        }
        List<Token> list = tokens.subList(opening + 2, Tokens.after(tokens, opening));
        int firstEnd =
                Tokens.find(list, 0, i -> list.get(i).is(",") || list.get(i).is(")"));
        return Tokens.at(list, firstEnd).is(",")
                && list.stream().noneMatch(token -> token.kind() == Token.Kind.PLACEHOLDER);
    }

    @Override
    public int endOfTypeName(List<Token> tokens, int start) {
        return Math.min(H2Types.end(tokens, start), tokens.size() - 1);
    }

    /** A literal keeps its fraction of a second, which a cast to {@code time} would round. */
    @Override
    public String literalType(String writtenType) {
        return writtenType.matches("(?i)time( without time zone)?") ? "time(6)" : writtenType;
    }

    @Override
    public int precedence(String operator, boolean prefix) {
        return switch (operator) {
            case "or" -> 1;
            case "and" -> 2;
            case "not" -> 3;
            case "escape" -> 5;
            case "||", "~", "~*", "!~", "!~*" -> 6;
            case "+", "-" -> prefix ? 9 : 7;
            case "*", "/", "%" -> 8;
            case "::", "[", "at", "collate" -> 10;
            default -> 4;
        };
    }

    @Override
    public List<String> writtenCall(String name, int arguments) {
        if (name.equals("position") && arguments == 2) {
            // The analyzer has the text first, and then what is sought.
            return List.of("instr(", ",", ")");
        }
        if (name.equals("extract")) {
            return List.of("extract(", "from", ")");
        }
        return super.writtenCall(name, arguments);
    }

    @Override
    public boolean nullsFirst(boolean descending) {
        return settings.nullsFirst(descending);
    }

    /** H2 refuses such a column only once two rows of a group differ in it. */
    @Override
    public boolean allowsUngroupedColumns() {
        return true;
    }

    @Override
    public Aliases aliasesIn(String clause) {
        return clause.equals("HAVING") ? Aliases.AFTER_COLUMNS : super.aliasesIn(clause);
    }

    @Override
    public boolean mayGroupByAlias() {
        return true;
    }

    @Override
    public boolean needsSubqueryAlias() {
        return false;
    }

    /** H2 names a column after its expression, as it prints that. */
    @Override
    public String outputName(Syntax expression) {
        if (expression.kind() == Syntax.Kind.COLUMN) {
            return expression.text();
        }
        if (settings.imitatesPostgres()) {
            return expression.kind() == Syntax.Kind.FUNCTION ? expression.text() : "?column?";
        }
        return printed(expression);
    }

    private String printed(Syntax syntax) {
        List<String> parts = syntax.operands().stream()
                .map(operand -> syntax.kind() == Syntax.Kind.OPERATOR ? enclosed(operand) : printed(operand))
                .toList();
        String text = syntax.text();
        return switch (syntax.kind()) {
            case COLUMN -> parts.isEmpty() ? text : String.join(".", parts) + "." + text;
            case STAR -> "*";
            case NUMBER -> text;
            case STRING -> SqlWriting.string(text);
            case BIND -> "?" + (Integer.parseInt(text) + 1);
            case DISTINCT -> "DISTINCT " + parts.get(0);
            case OPERATOR -> parts.size() == 1 ? text + " " + parts.get(0) : String.join(" " + text + " ", parts);
            case CAST -> "CAST(" + parts.get(0) + " AS " + text.toUpperCase(Locale.ROOT) + ")";
            case FUNCTION -> text.toUpperCase(Locale.ROOT) + "(" + String.join(", ", parts) + ")";
            default ->
                syntax.kind() == Syntax.Kind.BOOLEAN
                        ? text.toUpperCase(Locale.ROOT)
                        : syntax.kind().name();
        };
    }

    private String enclosed(Syntax syntax) {
        return syntax.kind() == Syntax.Kind.OPERATOR ? "(" + printed(syntax) + ")" : printed(syntax);
    }

    @Override
    public boolean isSystemColumn(String name) {
        return Set.of("_rowid_", "ctid", "sysdate", "systimestamp", "today", "unknown", "current_path")
                .contains(name.toLowerCase(Locale.ROOT));
    }
}
