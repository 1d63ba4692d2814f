package io.rowcast.internal.dialect.sqlite.typing;

import io.rowcast.internal.dialect.common.PlainSyntax;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** SQLite's type names and precedence. */
final class SqliteSyntax extends PlainSyntax {

    private static final String UNNAMED = "?column?";
    private static final Set<String> ROWID = Set.of("rowid", "oid", "_rowid_");

    SqliteSyntax() {
        super(SqliteTokens.GRAMMAR);
    }

    @Override
    public List<Token> tokens(String sql) {
        return SqliteTokens.respelled(sql, super.tokens(sql));
    }

    @Override
    public List<Token> tokensWithoutPlaceholders(String sql) {
        return SqliteTokens.respelled(sql, super.tokensWithoutPlaceholders(sql));
    }

    /** Any words make a type, but only a cast has one. */
    @Override
    public int endOfTypeName(List<Token> tokens, int start) {
        if (Tokens.at(tokens, start - 1).is("::")) {
            throw ErrorCode.INVALID_SQL.exception("SQLite has no :: operator. Write CAST(value AS type)");
        }
        int end = start;
        while (Tokens.at(tokens, start - 1).is("as") && tokens.get(end).isName()) {
            end++;
        }
        return end == start ? start : afterModifiers(tokens, end);
    }

    @Override
    public int precedence(String operator, boolean prefix) {
        return switch (operator) {
            case "or" -> 1;
            case "and" -> 2;
            case "not" -> 3;
            case "<", "<=", ">", ">=" -> 5;
            case "&", "|", "<<", ">>" -> 7;
            case "+", "-" -> prefix ? 12 : 8;
            case "*", "/", "%" -> 9;
            case "||", "->", "->>" -> 10;
            case "collate" -> 11;
            case "~" -> 12;
            // The operands of LIKE and its ESCAPE take in all that binds more tightly than LIKE itself.
            default -> 4;
        };
    }

    @Override
    public String writtenFunction(String name) {
        return SqliteTokens.functionName(name);
    }

    @Override
    public boolean needsSubqueryAlias() {
        return false;
    }

    @Override
    public boolean allowsUngroupedColumns() {
        return true;
    }

    @Override
    public Aliases aliasesIn(String clause) {
        return Aliases.AFTER_COLUMNS;
    }

    @Override
    public boolean hasLimitWithComma() {
        return true;
    }

    @Override
    public Optional<String> unserved(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            Token before = Tokens.at(tokens, i - 1);
            Token after = Tokens.at(tokens, i + 1);
            if (before.is("in") && tokens.get(i).is("(") && after.is(")")) {
                return Optional.of("the query has an empty IN list");
            }
            if (tokens.get(i).is("indexed")
                    && (after.is("by") || (before.is("not") && SqliteTokens.endsOperand(Tokens.at(tokens, i - 2))))) {
                return Optional.of("the query chooses its index");
            }
            if (tokens.get(i).kind() == Token.Kind.STRING && (before.is("as") || SqliteTokens.endsOperand(before))) {
                return Optional.of("the query has a string for an alias. Put it in double quotes");
            }
        }
        return Optional.empty();
    }

    @Override
    public boolean hasFlatJoins() {
        return true;
    }

    @Override
    public boolean movesUsingColumnsFirst() {
        return false;
    }

    @Override
    public String outputName(Syntax expression) {
        return switch (expression.kind()) {
            case COLUMN -> expression.text();
            case FUNCTION -> writtenFunction(expression.text());
            case FILTER -> outputName(expression.operand(0));
            case CAST -> "cast";
            default -> UNNAMED;
        };
    }

    @Override
    public boolean isSystemColumn(String name) {
        return ROWID.contains(name);
    }

    @Override
    public Optional<ZoneId> zone(String name) {
        return Optional.empty();
    }
}
