package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.common.PlainSyntax;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL's tokens, type names and precedence. */
public final class MySqlSyntax extends PlainSyntax {

    /** The text of the token for {@code <=>}, under which the parser knows it. */
    public static final String NULL_SAFE_EQUAL = "is not distinct from";

    private static final int COMPARISON = 5;
    private static final Set<String> TYPE_WORDS = Set.of("int", "integer", "precision");

    private final Server server;

    MySqlSyntax(Server server) {
        super(grammar(server.has("ANSI_QUOTES")));
        this.server = server;
    }

    public static PlainLexer.Grammar grammar(boolean ansiQuotes) {
        return new PlainLexer.Grammar(
                ansiQuotes ? "`\"" : "`",
                ansiQuotes ? "'" : "'\"",
                PlainLexer.Grammar.operatorsWith("<=>", "&&", "!", "~", "&", "|", "^", "<<", ">>", "->", "->>"),
                Set.of(
                        PlainLexer.Feature.BACKSLASH_ESCAPES,
                        PlainLexer.Feature.HASH_COMMENTS,
                        PlainLexer.Feature.SPACE_AFTER_DASHES));
    }

    @Override
    public List<Token> tokens(String sql) {
        List<Token> tokens = super.tokens(sql);
        requireNoHiddenCode(sql, tokens);
        return new Respelling(tokens, server.has("PIPES_AS_CONCAT")).result();
    }

    @Override
    public List<Token> tokensWithoutPlaceholders(String sql) {
        return new Respelling(super.tokensWithoutPlaceholders(sql), server.has("PIPES_AS_CONCAT")).result();
    }

    @Override
    public int endOfTypeName(List<Token> tokens, int start) {
        int end = start + 1;
        end += TYPE_WORDS.contains(tokens.get(end).keyword()) ? 1 : 0;
        return afterModifiers(tokens, end);
    }

    /** A literal keeps all its digits. */
    @Override
    public String literalType(String writtenType) {
        return switch (Names.lower(writtenType)) {
            case "timestamp" -> "datetime(6)";
            case "time" -> "time(6)";
            case "date" -> "date";
            default -> "a literal after " + writtenType;
        };
    }

    /** IN, LIKE and BETWEEN bind more tightly than a comparison, whatever the manual says. */
    @Override
    public int precedence(String operator, boolean prefix) {
        return switch (operator) {
            case "or" -> 1;
            case "xor" -> 2;
            case "and" -> 3;
            case "not" -> 4;
            case "is", "=", "<>", "<", "<=", ">", ">=" -> COMPARISON;
            case "between", "in", "like", "regexp" -> 6;
            case "escape" -> 7;
            case "|" -> 8;
            case "&" -> 9;
            case "<<", ">>" -> 10;
            case "+", "-" -> prefix ? 15 : 11;
            case "*", "/", "%", "div" -> 12;
            case "^" -> 13;
            case "||" -> 14;
            case "!", "~" -> 15;
            default -> 16;
        };
    }

    @Override
    public List<String> writtenCall(String name, int arguments) {
        return super.writtenCall(name.equals("btrim") ? "trim" : name, arguments);
    }

    @Override
    public String writtenOperator(String operator) {
        return operator.equals(NULL_SAFE_EQUAL) ? "<=>" : operator;
    }

    @Override
    public boolean needsSubqueryAlias() {
        return true;
    }

    @Override
    public Aliases aliasesIn(String clause) {
        return clause.equals("HAVING") ? Aliases.BEFORE_COLUMNS : Aliases.NONE;
    }

    @Override
    public boolean hasLimitWithComma() {
        return true;
    }

    @Override
    public boolean allowsUngroupedColumns() {
        return true;
    }

    @Override
    public Optional<String> unserved(List<Token> tokens) {
        return OwnGrammar.reason(tokens);
    }

    @Override
    public String outputName(Syntax expression) {
        return switch (expression.kind()) {
            case COLUMN, FUNCTION -> expression.text();
            default -> "?column?";
        };
    }

    @Override
    public boolean isSystemColumn(String name) {
        return name.equals("_rowid");
    }

    /** The server runs what is in such a comment, or not, by its version. */
    private static void requireNoHiddenCode(String sql, List<Token> tokens) {
        int next = 0;
        for (Matcher comment = Pattern.compile("/\\*M?!").matcher(sql); comment.find(); ) {
            while (tokens.get(next).offset() < comment.start()) {
                next++;
            }
            Token before = Tokens.at(tokens, next - 1);
            boolean quoted = before.kind() == Token.Kind.STRING || before.kind() == Token.Kind.QUOTED_NAME;
            if (!quoted || !before.text().contains(comment.group())) {
                throw Token.syntaxError("a comment that the server may run is not allowed", sql, comment.start());
            }
        }
    }
}
