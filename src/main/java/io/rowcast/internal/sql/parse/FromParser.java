package io.rowcast.internal.sql.parse;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Reads one FROM clause, without its subqueries. */
final class FromParser {

    private static final Set<String> JOIN_WORDS = Set.of("join", "inner", "cross", "natural", "left", "right", "full");
    private static final Set<String> CONDITION_WORDS = Set.of("on", "using");

    private final String sql;
    private final List<Token> tokens;
    private final Token end;
    private final Dialect dialect;
    private final SyntaxRules rules;
    private final BiFunction<List<Token>, Token, Syntax> conditions;
    private int next;
    private int items;

    /**
     * @param end the token that follows the clause
     * @param conditions parses an ON clause, given the token that follows it
     */
    FromParser(
            String sql,
            List<Token> tokens,
            Token end,
            Dialect dialect,
            SyntaxRules rules,
            BiFunction<List<Token>, Token, Syntax> conditions) {
        this.sql = sql;
        this.tokens = tokens;
        this.end = end;
        this.dialect = dialect;
        this.rules = rules;
        this.conditions = conditions;
    }

    FromSyntax parse() {
        FromSyntax all = joins();
        while (takes(",")) {
            all = FromSyntax.Join.cross(all, joins());
        }
        if (next < tokens.size()) {
            throw Keywords.refusal(peek(0), sql);
        }
        return all;
    }

    private FromSyntax joins() {
        FromSyntax joined = item();
        while (JOIN_WORDS.contains(peek(0).keyword()) || (rules.hasFlatJoins() && peek(0).is(","))) {
            joined = join(joined);
        }
        return joined;
    }

    private FromSyntax join(FromSyntax left) {
        boolean flat = rules.hasFlatJoins();
        if (takes("cross") && !flat) {
            expect("join");
            return FromSyntax.Join.cross(left, item());
        }
        boolean natural = takes("natural");
        FromSyntax.Join.Kind kind = flat && takes(",") ? FromSyntax.Join.Kind.INNER : kind();
        if (natural) {
            return new FromSyntax.Join(kind, left, item(), null, List.of(), true);
        }
        FromSyntax right = flat ? item() : joins();
        if (flat && !CONDITION_WORDS.contains(peek(0).keyword())) {
            return new FromSyntax.Join(kind, left, right, null, List.of(), false);
        }
        if (takes("using")) {
            List<String> using = names();
            if (peek(0).is("as")) {
                throw ErrorCode.NEEDS_REREAD.exception("the query gives the columns of USING an alias");
            }
            return new FromSyntax.Join(kind, left, right, null, using, false);
        }
        int start = next;
        expect("on");
        next = Tokens.find(tokens, next, this::endsCondition);
        return new FromSyntax.Join(
                kind, left, right, conditions.apply(tokens.subList(start, next), peek(0)), List.of(), false);
    }

    private FromSyntax.Join.Kind kind() {
        if (peek(0).is("full")) {
            throw ErrorCode.NEEDS_REREAD.exception("the query has a FULL JOIN");
        }
        FromSyntax.Join.Kind kind = takes("left")
                ? FromSyntax.Join.Kind.LEFT
                : takes("right") ? FromSyntax.Join.Kind.RIGHT : FromSyntax.Join.Kind.INNER;
        next += peek(0).is(kind == FromSyntax.Join.Kind.INNER ? "inner" : "outer") ? 1 : 0;
        expect("join");
        return kind;
    }

    private boolean endsCondition(int index) {
        String word = Tokens.keyword(tokens, index);
        boolean function = (word.equals("left") || word.equals("right"))
                && Tokens.at(tokens, index + 1).is("(");
        return word.equals(",")
                || word.equals(")")
                || CONDITION_WORDS.contains(word)
                || (JOIN_WORDS.contains(word) && !function);
    }

    private FromSyntax item() {
        FromSyntax item = peek(0).is("(") && !Tokens.opensSubquery(tokens, next) ? parenthesised() : single();
        if (!takes("as") && !isFreeName(peek(0))) {
            if (item instanceof FromSyntax.Subquery && rules.needsSubqueryAlias()) {
                throw Token.syntaxError(
                        "this version of the database needs an alias for the subquery", sql, peek(0).offset());
            }
            return item;
        }
        String alias = name();
        return new FromSyntax.Aliased(item, alias, peek(0).is("(") ? names() : List.of());
    }

    private FromSyntax parenthesised() {
        next++;
        FromSyntax inner = joins();
        if (!(inner instanceof FromSyntax.Join) || !takes(")")) {
            throw Keywords.refusal(peek(0), sql);
        }
        return inner;
    }

    private FromSyntax single() {
        JoinLimit.check(++items);
        int start = next;
        if (peek(0).is("(")) {
            next = Tokens.after(tokens, start);
            return new FromSyntax.Subquery(tokens.subList(start, next));
        }
        WindowCall call = WindowCall.at(tokens, start, dialect, rules);
        if (call != null) {
            next = call.end();
            return new FromSyntax.Windowed(call);
        }
        boolean calls = peek(0).isName() && peek(1).is("(") && !peek(0).is("only") && !peek(0).is("lateral");
        if (!isFreeName(peek(0)) && !calls) {
            throw Keywords.refusal(peek(0), sql);
        }
        List<String> name = new ArrayList<>();
        do {
            name.add(name());
        } while (takes("."));
        if (peek(0).is("*")) {
            throw ErrorCode.NEEDS_REREAD.exception("the query includes child tables with *");
        }
        if (peek(0).is("(") || (peek(-1).is("rows") && peek(0).is("from"))) {
            throw ErrorCode.NEEDS_REREAD.exception("the query has a function in its FROM clause");
        }
        return new FromSyntax.Named(name);
    }

    private static boolean isFreeName(Token token) {
        String word = token.keyword();
        return token.isName()
                && !JOIN_WORDS.contains(word)
                && !CONDITION_WORDS.contains(word)
                && !word.equals("outer")
                && !Keywords.isReserved(word);
    }

    private List<String> names() {
        expect("(");
        List<String> names = new ArrayList<>();
        do {
            names.add(name());
        } while (takes(","));
        if (peek(0).isName()) {
            throw ErrorCode.INVALID_SQL.exception(
                    "the list after an alias or USING takes only names, with commas between them");
        }
        expect(")");
        return names;
    }

    private String name() {
        if (!peek(0).isName()) {
            throw peek(0).unexpected(sql);
        }
        return dialect.storedName(tokens.get(next++).text());
    }

    private void expect(String keyword) {
        if (!takes(keyword)) {
            throw peek(0).unexpected(sql);
        }
    }

    private boolean takes(String keyword) {
        boolean found = next < tokens.size() && peek(0).is(keyword);
        next += found ? 1 : 0;
        return found;
    }

    private Token peek(int distance) {
        return next + distance < tokens.size() ? tokens.get(next + distance) : end;
    }
}
