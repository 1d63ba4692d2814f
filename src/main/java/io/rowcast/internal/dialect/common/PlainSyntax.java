package io.rowcast.internal.dialect.common;

import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.List;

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
