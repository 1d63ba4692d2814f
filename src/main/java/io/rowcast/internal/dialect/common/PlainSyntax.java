package io.rowcast.internal.dialect.common;

import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** The syntax of a database that a {@link PlainLexer} can read, and that sorts NULL before every value. */
public abstract class PlainSyntax implements SyntaxRules {

    private final PlainLexer.Grammar grammar;

    protected PlainSyntax(PlainLexer.Grammar grammar) {
        this.grammar = grammar;
    }

    @Override
    public List<Token> tokens(String sql) {
        return PlainLexer.tokens(grammar, sql, true);
    }

    @Override
    public List<Token> tokensWithoutPlaceholders(String sql) {
        return PlainLexer.tokens(grammar, sql, false);
    }

    @Override
    public String literalType(String writtenType) {
        return writtenType;
    }

    @Override
    public String writtenFunction(String name) {
        return name;
    }

    @Override
    public boolean nullsFirst(boolean descending) {
        return !descending;
    }

    @Override
    public boolean chains(String operator) {
        return true;
    }

    /** Java's own zones, unless the database has none. */
    @Override
    public Optional<ZoneId> zone(String name) {
        if (name.equalsIgnoreCase("UTC")) {
            return Optional.of(ZoneOffset.UTC);
        }
        return name.contains("/") && ZoneId.getAvailableZoneIds().contains(name)
                ? Optional.of(ZoneId.of(name))
                : Optional.empty();
    }

    /** The position after a list of numbers in parentheses, or {@code start} if there is none. */
    protected static int afterModifiers(List<Token> tokens, int start) {
        if (!Tokens.at(tokens, start).is("(")) {
            return start;
        }
        int end = start + 1;
        while (Tokens.at(tokens, end).kind() == Token.Kind.NUMBER
                || Tokens.at(tokens, end).is(",")) {
            end++;
        }
        return end > start + 1 && Tokens.at(tokens, end).is(")") ? end + 1 : start;
    }
}
