package io.rowcast.internal.sql;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.PolicyRules;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.sql.parse.Placeholders;
import io.rowcast.internal.sql.parse.SelectParser;
import io.rowcast.internal.sql.parse.SelectSyntax;
import io.rowcast.internal.sql.parse.StatementCheck;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Syntax.Kind;
import io.rowcast.internal.syntax.SyntaxTrees;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses one policy. It puts binds in place of the caller's role and settings, and bodies in place of the user's functions. */
final class PolicyText {

    private static final int MAX_CALL_DEPTH = 8;
    private static final int MAX_CALLS = 64;

    /** In the policy, these would mean something else. */
    private static final Set<Kind> NOT_IN_BODIES = Set.of(Kind.COLUMN, Kind.SUBQUERY, Kind.COLLATE);

    /** Its index is 0. */
    private static final Token ROLE = new Token(Token.Kind.PLACEHOLDER, "$1", 0);

    /**
     * What a bind stands for.
     *
     * @param required whether the database raises an error without it
     */
    record Identity(FoldedRule.Parameter parameter, boolean required) {}

    private final SyntaxRules syntaxRules;
    private final AggregateRules aggregates;
    private final PolicyRules rules;
    private final List<RowRule.Function> functions;
    private final String sql;
    private final SelectParser parser;
    private final List<Identity> identities = new ArrayList<>(List.of(new Identity(new FoldedRule.Role(), false)));
    private final List<Token> placeholders = new ArrayList<>(List.of(ROLE));
    private int calls;
    private int callDepth;

    /** @param values what its own placeholders stand for, from {@code $1} on */
    PolicyText(
            String condition,
            List<RowRule.Function> functions,
            List<FoldedRule.Value> values,
            Dialect dialect,
            ExpressionRules expressions) {
        this.syntaxRules = expressions.syntax();
        this.aggregates = expressions.aggregates();
        this.rules = dialect.policies();
        this.functions = functions;
        this.sql = "select (" + condition + "\n)";
        for (FoldedRule.Value value : values) {
            identities.add(new Identity(value, false));
            placeholders.add(new Token(Token.Kind.PLACEHOLDER, "$" + identities.size(), 0));
        }
        this.parser = new SelectParser(sql, new Placeholders(placeholders), dialect, syntaxRules);
    }

    /** The whole policy, expanded. */
    Syntax condition() {
        return expand(valueOf(sql));
    }

    /** Subqueries that give a set are left as they are. Any other becomes a COALESCE of its one value. */
    Syntax expand(Syntax written) {
        return rules.withRoleAsText(inline(written, false), part -> SyntaxTrees.is(part, Kind.BIND, "0"));
    }

    Identity identity(Syntax bind) {
        return identities.get(Integer.parseInt(bind.text()));
    }

    /** A subquery with a FROM clause, not yet expanded. */
    SelectSyntax select(Syntax subquery) {
        List<Token> tokens = Tokens.unwrap(subquery.tokens());
        if (!Tokens.at(tokens, 0).is("select")) {
            throw ErrorCode.NEEDS_REREAD.exception("it has a subquery that is not a plain SELECT");
        }
        return parser.parse(tokens, last(subquery.tokens()));
    }

    /** What a subquery of the form {@code (select value)} selects, not yet expanded; null for any other. */
    @Nullable
    Syntax onlyValue(Syntax subquery) {
        return onlyValue(Tokens.unwrap(subquery.tokens()), last(subquery.tokens()));
    }

    private @Nullable Syntax onlyValue(List<Token> query, Token end) {
        boolean lone = query.size() > 1
                && query.get(0).is("select")
                && !Tokens.has(
                        query,
                        i -> Tokens.isFrom(query, i)
                                || Tokens.keyword(query, i).equals("where")
                                || query.get(i).is(","));
        return lone ? parser.expression(query, end) : null;
    }

    private Syntax valueOf(String statement) {
        List<Token> tokens = new ArrayList<>(
                StatementCheck.check(statement, rules.asQuery(syntaxRules.tokensWithoutPlaceholders(statement))));
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).kind() == Token.Kind.PLACEHOLDER) {
                if (placeholders.size() == 1) {
                    throw ErrorCode.NEEDS_REREAD.exception("it has a parameter");
                }
                tokens.set(
                        i,
                        placeholders.get(Integer.parseInt(tokens.get(i).text().substring(1))));
            }
            if (rules.isRole(Tokens.keyword(tokens, i))) {
                tokens.set(i, ROLE);
            }
        }
        Syntax value = onlyValue(tokens.subList(0, tokens.size() - 1), last(tokens));
        if (value == null) {
            throw ErrorCode.NEEDS_REREAD.exception("it is more than one expression without a table");
        }
        return value;
    }

    /** @param optional whether the database may do without its value */
    private Syntax inline(Syntax syntax, boolean optional) {
        if (endsInSet(syntax)) {
            Syntax set = last(syntax.operands());
            return SyntaxTrees.map(syntax, operand -> operand.equals(set) ? set : inline(operand, optional));
        }
        return switch (syntax.kind()) {
            case SUBQUERY -> scalar(syntax, optional);
            case FUNCTION -> call(syntax, optional);
            case CASE, SIMPLE_CASE -> alternatives(syntax, optional);
            default -> SyntaxTrees.map(syntax, operand -> inline(operand, optional));
        };
    }

    /** Whether its last operand is a subquery that may have any number of rows. */
    static boolean endsInSet(Syntax syntax) {
        boolean takesSet = syntax.kind() == Kind.IN
                || syntax.isQuantifier()
                || SyntaxTrees.is(syntax, Kind.FUNCTION, "exists")
                || SyntaxTrees.is(syntax, Kind.FUNCTION, "array");
        return takesSet
                && syntax.operands().size() == (syntax.kind() == Kind.IN ? 2 : 1)
                && last(syntax.operands()).kind() == Kind.SUBQUERY;
    }

    static boolean isUnnest(Syntax syntax) {
        return SyntaxTrees.is(syntax, Kind.FUNCTION, "unnest")
                && syntax.operands().size() == 1;
    }

    /** Like a subquery, COALESCE makes text of a string literal. */
    private Syntax scalar(Syntax subquery, boolean optional) {
        Syntax value = onlyValue(subquery);
        if (value == null) {
            throw ErrorCode.NEEDS_REREAD.exception("it takes a single value from a subquery. Write IN or EXISTS");
        }
        return Syntax.of(Kind.FUNCTION, "coalesce", inline(value, optional));
    }

    private Syntax alternatives(Syntax choice, boolean optional) {
        return SyntaxTrees.map(choice, operand -> inline(operand, optional || !operand.equals(choice.operand(0))));
    }

    private Syntax call(Syntax call, boolean optional) {
        List<RowRule.Function> meant = functions.stream()
                .filter(function -> call.text().equals(function.name().toString())
                        || (function.onSearchPath()
                                && call.text().equals(function.name().name())))
                .distinct()
                .toList();
        if (!meant.isEmpty()) {
            RowRule.Function function = meant.get(0);
            String body = function.body();
            if (body == null || meant.size() > 1 || !call.operands().isEmpty()) {
                throw ErrorCode.NEEDS_REREAD.exception("it calls " + function.name()
                        + ", which is not a function in SQL without parameters, SET and SECURITY DEFINER");
            }
            return Syntax.of(Kind.CAST, function.returnType(), body(function, body, optional));
        }
        if (aggregates.isAggregate(call.text())) {
            throw ErrorCode.NEEDS_REREAD.exception("it uses the aggregate " + call.text());
        }
        Optional<PolicyRules.SettingCall> setting = rules.setting(call);
        if (setting.isPresent()) {
            return bind(setting.get(), optional);
        }
        return call.text().equals("coalesce")
                ? alternatives(call, optional)
                : SyntaxTrees.map(call, operand -> inline(operand, optional));
    }

    private Syntax bind(PolicyRules.SettingCall setting, boolean optional) {
        if (setting.required() && optional) {
            throw ErrorCode.NEEDS_REREAD.exception("a branch of a CASE or COALESCE raises an error if " + setting.name()
                    + " is unset. Read that setting so that it gives NULL");
        }
        identities.add(new Identity(new FoldedRule.Setting(setting.name()), setting.required()));
        return Syntax.of(Kind.BIND, String.valueOf(identities.size() - 1));
    }

    private Syntax body(RowRule.Function function, String body, boolean optional) {
        if (++calls > MAX_CALLS || ++callDepth > MAX_CALL_DEPTH) {
            throw ErrorCode.NEEDS_REREAD.exception("the policy makes more than " + MAX_CALLS
                    + " calls, or nests them more than " + MAX_CALL_DEPTH + " deep");
        }
        try {
            Syntax value = inline(valueOf(body), optional);
            if (SyntaxTrees.has(value, part -> NOT_IN_BODIES.contains(part.kind()) || isUnnest(part))) {
                throw ErrorCode.NEEDS_REREAD.exception("it reads a table or a column, or has UNNEST or COLLATE");
            }
            return value;
        } catch (RowcastException refusal) {
            throw callDepth > 1 ? refusal : ErrorCode.about("the function " + function.name(), refusal);
        } finally {
            callDepth--;
        }
    }

    private static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }
}
