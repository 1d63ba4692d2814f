package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.dialect.postgres.value.ZoneNames;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** PostgreSQL's tokens, type names, precedence and names for result columns. */
final class PostgresSyntax implements SyntaxRules {

    private static final int COMPARISON = 5;
    private static final Set<String> SYSTEM_COLUMNS = Set.of("ctid", "xmin", "xmax", "cmin", "cmax", "tableoid");
    private static final Set<String> TYPE_WORDS =
            Set.of("precision", "varying", "year", "month", "day", "hour", "minute", "second", "to");
    private static final Set<String> COMPOUND_TYPES = Set.of("double", "character", "char", "bit", "interval");

    /** The grammar has these, and the catalog does not. */
    private static final Set<String> KEYWORD_CALLS = Set.of("coalesce", "nullif", "greatest", "least");

    private final int majorVersion;

    PostgresSyntax(int majorVersion) {
        this.majorVersion = majorVersion;
    }

    @Override
    public List<Token> tokens(String sql) {
        return QueryLexer.tokens(sql, true);
    }

    @Override
    public List<Token> tokensWithoutPlaceholders(String sql) {
        return QueryLexer.tokens(sql, false);
    }

    @Override
    public int endOfTypeName(List<Token> tokens, int start) {
        String first = tokens.get(start).keyword();
        int end = start + 1;
        if (tokens.get(end).is(".") && tokens.get(end + 1).isName()) {
            end += 2;
        }
        while (COMPOUND_TYPES.contains(first)
                && TYPE_WORDS.contains(tokens.get(end).keyword())) {
            end++;
        }
        end = afterNumbers(tokens, end, "(", ")");
        if ((tokens.get(end).is("with") || tokens.get(end).is("without"))
                && tokens.get(end + 1).is("time")
                && tokens.get(end + 2).is("zone")) {
            end += 3;
        }
        end += tokens.get(end).is("array") ? 1 : 0;
        while (afterNumbers(tokens, end, "[", "]") > end) {
            end = afterNumbers(tokens, end, "[", "]");
        }
        return end;
    }

    /** Without a length, {@code char} means {@code char(1)} in a cast, but any length before a literal. */
    @Override
    public String literalType(String writtenType) {
        return writtenType.matches("(?i)char(acter)?") ? "bpchar" : writtenType;
    }

    /** The position after a bracketed list of numbers, or {@code start} if there is none. */
    private static int afterNumbers(List<Token> tokens, int start, String opening, String closing) {
        if (!tokens.get(start).is(opening)) {
            return start;
        }
        int end = start + 1;
        while (tokens.get(end).kind() == Token.Kind.NUMBER
                || tokens.get(end).is(",")
                || tokens.get(end).is("-")) {
            end++;
        }
        return tokens.get(end).is(closing) && (end > start + 1 || closing.equals("]")) ? end + 1 : start;
    }

    @Override
    public int precedence(String operator, boolean prefix) {
        return switch (operator) {
            case "or" -> 1;
            case "and" -> 2;
            case "not" -> 3;
            case "is" -> 4;
            case "=", "<>", "<", "<=", ">", ">=" -> COMPARISON;
            case "between", "in", "like" -> 6;
            case "escape" -> 7;
            case "+", "-" -> prefix ? 14 : 9;
            case "*", "/", "%" -> 10;
            case "^" -> 11;
            case "at" -> 12;
            case "collate" -> 13;
            case "::", "[" -> 15;
            default -> 8;
        };
    }

    @Override
    public boolean chains(String operator) {
        return precedence(operator, false) != COMPARISON && !operator.equals("is");
    }

    @Override
    public Optional<ZoneId> zone(String name) {
        return ZoneNames.named(name);
    }

    @Override
    public boolean isSystemColumn(String name) {
        return SYSTEM_COLUMNS.contains(name);
    }

    @Override
    public boolean needsSubqueryAlias() {
        return majorVersion < 16;
    }

    /** In quotes, a name such as {@code position} loses its special grammar. */
    @Override
    public String writtenFunction(String name) {
        return KEYWORD_CALLS.contains(name)
                ? name
                : '"' + name.replace("\"", "\"\"").replace(".", "\".\"") + '"';
    }

    @Override
    public String outputName(Syntax expression) {
        return ownName(expression).orElseGet(() -> fallbackName(expression));
    }

    /** The name of a column or function, which shows through the casts around it. */
    private Optional<String> ownName(Syntax expression) {
        return switch (expression.kind()) {
            case COLUMN -> Optional.of(expression.text());
            case FUNCTION ->
                Optional.of(expression.text().substring(expression.text().lastIndexOf('.') + 1));
            case ARRAY -> Optional.of("array");
            case CAST, COLLATE, SUBSCRIPT, FILTER -> ownName(expression.operand(0));
            case CASE, SIMPLE_CASE ->
                ownName(expression.operand(expression.operands().size() - 1));
            default -> Optional.empty();
        };
    }

    private String fallbackName(Syntax expression) {
        return switch (expression.kind()) {
            case CAST -> catalogName(expression.text());
            case COLLATE, SUBSCRIPT -> fallbackName(expression.operand(0));
            case CASE, SIMPLE_CASE -> "case";
            case BOOLEAN -> majorVersion < 15 ? "bool" : "?column?";
            default -> "?column?";
        };
    }

    /** A written type's name in {@code pg_type}; for an array, that of its elements. */
    String catalogName(String writtenType) {
        List<Token> tokens = tokens(writtenType);
        Token first = tokens.get(tokens.get(1).is(".") ? 2 : 0);
        Set<String> words = tokens.stream().map(Token::keyword).collect(Collectors.toSet());
        return switch (first.keyword()) {
            case "smallint" -> "int2";
            case "int", "integer" -> "int4";
            case "bigint" -> "int8";
            case "real" -> "float4";
            case "double" -> "float8";
            case "float" ->
                words.contains("(") && Double.parseDouble(tokens.get(2).text()) <= 24 ? "float4" : "float8";
            case "decimal", "dec" -> "numeric";
            case "boolean" -> "bool";
            case "char", "character" -> words.contains("varying") ? "varchar" : "bpchar";
            case "time", "timestamp" -> first.keyword() + (words.contains("with") ? "tz" : "");
            default -> PostgresNames.stored(first.text());
        };
    }
}
