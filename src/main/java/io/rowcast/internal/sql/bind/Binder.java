package io.rowcast.internal.sql.bind;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves and types {@link Syntax}. It knows what the SQL standard fixes, and asks the dialect for the rest. */
public final class Binder {

    /** Gives an aggregate's call its value, or refuses it where it stands. */
    public interface Aggregates {
        Operand bind(Syntax call, @Nullable Syntax filter);

        static Aggregates refusedIn(String place, Scope scope) {
            return (call, filter) -> {
                throw scope.isNested() ? ofOuterQuery() : misplaced(call.text(), place);
            };
        }

        static RowcastException ofOuterQuery() {
            return ErrorCode.NEEDS_REREAD.exception(
                    "a subquery has an aggregate that may belong to the query around it");
        }

        static RowcastException misplaced(String aggregate, String place) {
            return ErrorCode.INVALID_SQL.exception("the aggregate " + aggregate + " is not allowed in " + place
                    + (place.equals("WHERE") ? ". Test it in HAVING" : ""));
        }
    }

    private static final Expr NULL = new Expr.Constant(null, SqlType.UNKNOWN, true);

    private final Scope scope;
    private final ExpressionRules rules;
    private final List<SqlType> bindTypes;
    private final Aggregates aggregates;
    private final RowComparisons rows;

    public Binder(Scope scope, Aggregates aggregates) {
        this.aggregates = aggregates;
        this.scope = scope;
        this.rules = scope.binding().rules;
        this.bindTypes = scope.binding().bindTypes;
        this.rows = new RowComparisons(rules);
    }

    public Operand bind(Syntax syntax) {
        String text = syntax.text();
        List<Syntax> operands = syntax.operands();
        return switch (syntax.kind()) {
            case COLUMN -> scope.value(syntax);
            case STAR -> throw ErrorCode.NEEDS_REREAD.exception("the query uses a whole row as a value");
            case STRING -> Operand.of(new Expr.Constant(text, SqlType.UNKNOWN, true));
            case NUMBER -> rules.number(text);
            case BOOLEAN -> Operand.of(new Expr.Constant(Boolean.valueOf(text), SqlType.BOOLEAN, false));
            case NULL -> Operand.of(NULL);
            case BIND -> placeholder(Integer.parseInt(text));
            case AND, OR, NOT -> logic(syntax);
            case IS -> test(text, syntax.operand(0));
            case NOT_DISTINCT -> compare(ComparisonOperator.NOT_DISTINCT, syntax);
            case BETWEEN -> between(syntax);
            case IN -> in(syntax);
            case OPERATOR -> operator(syntax);
            case FUNCTION ->
                rules.aggregates().isAggregate(text)
                        ? aggregates.bind(syntax, null)
                        : rules.function(text, bindAll(operands));
            case FILTER -> filtered(syntax.operand(0), syntax.operand(1));
            case CAST -> cast(syntax);
            case COLLATE -> rules.collate(bind(syntax.operand(0)), text);
            case CASE -> choice(null, operands);
            case SIMPLE_CASE -> choice(bind(syntax.operand(0)), operands.subList(1, operands.size()));
            case ARRAY -> array(syntax, null);
            case SUBSCRIPT -> rules.subscript(bind(syntax.operand(0)), bindAll(operands.subList(1, operands.size())));
            case ROW -> throw ErrorCode.NEEDS_REREAD.exception("the query uses a row value other than in a comparison");
            case ANY, ALL ->
                throw ErrorCode.INVALID_SQL.exception("ANY and ALL take one array, and follow an operator");
            case DISTINCT ->
                throw ErrorCode.NEEDS_REREAD.exception(
                        "the query uses DISTINCT in a function that is no built-in aggregate");
            case SUBQUERY ->
                throw ErrorCode.NEEDS_REREAD.exception(
                        "the query has a subquery in an expression, other than an EXISTS or IN"
                                + " that only AND joins to the rest of WHERE, ON or HAVING");
        };
    }

    private Operand filtered(Syntax call, Syntax filter) {
        if (rules.aggregates().isAggregate(call.text())) {
            return aggregates.bind(call, filter);
        }
        // Refuses what may be a user's own aggregate.
        bind(call);
        throw ErrorCode.INVALID_SQL.exception("FILTER follows " + call.text() + ", which is not an aggregate");
    }

    private List<Operand> bindAll(List<Syntax> all) {
        List<Operand> bound = new ArrayList<>(all.size());
        for (Syntax syntax : all) {
            bound.add(bind(syntax));
        }
        return bound;
    }

    /** The fields of a row value. Any other value is a row of one. */
    List<Operand> fields(Syntax syntax) {
        boolean row = syntax.kind() == Syntax.Kind.ROW && syntax.operands().size() > 1;
        return row ? bindAll(syntax.operands()) : List.of(bind(syntax));
    }

    private List<List<Operand>> fieldsOfOperands(Syntax syntax) {
        List<List<Operand>> all = new ArrayList<>();
        for (Syntax operand : syntax.operands()) {
            all.add(fields(operand));
        }
        return all;
    }

    private static Operand over(List<List<Operand>> inputs, Expr condition) {
        return Operand.of(condition, inputs.stream().flatMap(List::stream).toList());
    }

    private Operand placeholder(int index) {
        SqlType type = bindTypes.get(index);
        return Operand.of(new Expr.Bind(index, type, type.kind() == TypeKind.UNKNOWN));
    }

    private Operand logic(Syntax syntax) {
        List<Operand> operands = bindAll(syntax.operands());
        operands.replaceAll(operand -> rules.condition(operand, syntax.kind().name()));
        List<Expr> conditions = Operand.exprs(operands);
        return Operand.of(
                syntax.kind() == Syntax.Kind.NOT
                        ? Conditions.not(conditions.get(0))
                        : Conditions.join(syntax.kind() == Syntax.Kind.AND, conditions),
                operands);
    }

    private Operand test(String test, Syntax operand) {
        boolean negated = test.startsWith("not ");
        List<Operand> fields = test.endsWith("null")
                ? fields(operand)
                : List.of(rules.condition(bind(operand), "IS " + test.toUpperCase(Locale.ROOT)));
        List<Expr> tests = new ArrayList<>();
        for (Operand field : fields) {
            Expr value = field.expr();
            Expr holds = test.endsWith("true") || test.endsWith("false")
                    ? new Expr.Test(Expr.Test.Kind.IS_TRUE, test.endsWith("true") ? value : Conditions.not(value))
                    : rules.isNull(field);
            tests.add(negated ? Conditions.not(holds) : holds);
        }
        return Operand.of(Conditions.all(tests), fields);
    }

    private Operand operator(Syntax syntax) {
        List<Syntax> operands = syntax.operands();
        if (operands.size() == 2) {
            Syntax right = operands.get(1);
            if (right.isQuantifier() && right.operands().size() == 1) {
                List<Operand> sides = List.of(bind(operands.get(0)), bind(right.operand(0)));
                boolean all = right.kind() == Syntax.Kind.ALL;
                return Operand.of(rules.quantified(syntax.text(), all, sides.get(0), sides.get(1)), sides);
            }
            Optional<ComparisonOperator> comparison = ComparisonOperator.ofSymbol(syntax.text());
            if (comparison.isPresent()) {
                return compare(comparison.get(), syntax);
            }
        }
        return rules.operator(syntax.text(), bindAll(operands));
    }

    private Operand compare(ComparisonOperator operator, Syntax syntax) {
        List<List<Operand>> sides = fieldsOfOperands(syntax);
        return over(sides, rows.compare(operator, sides.get(0), sides.get(1)));
    }

    private Operand between(Syntax syntax) {
        List<List<Operand>> parts = fieldsOfOperands(syntax);
        Expr within = rows.between(parts.get(0), parts.get(1), parts.get(2));
        if (!syntax.text().isEmpty()) {
            within = Conditions.any(List.of(within, rows.between(parts.get(0), parts.get(2), parts.get(1))));
        }
        return over(parts, within);
    }

    private Operand in(Syntax syntax) {
        List<List<Operand>> parts = fieldsOfOperands(syntax);
        return over(parts, rows.in(parts.get(0), parts.subList(1, parts.size())));
    }

    private Operand cast(Syntax syntax) {
        Syntax operand = syntax.operand(0);
        SqlType type = rules.type(syntax.text());
        boolean guided = operand.kind() == Syntax.Kind.ARRAY && type.kind() == TypeKind.ARRAY;
        return rules.cast(guided ? array(operand, type) : bind(operand), syntax.text());
    }

    private Operand array(Syntax syntax, @Nullable SqlType castTo) {
        List<Operand> elements = new ArrayList<>();
        for (Syntax element : syntax.operands()) {
            elements.add(element.kind() == Syntax.Kind.ARRAY ? array(element, castTo) : bind(element));
        }
        return rules.array(elements, castTo);
    }

    private Operand choice(@Nullable Operand subject, List<Syntax> parts) {
        List<Operand> bound = bindAll(parts);
        List<Operand> inputs = new ArrayList<>();
        List<Operand> alternatives = new ArrayList<>(List.of(bound.get(bound.size() - 1)));
        for (int i = 0; i + 1 < bound.size(); i += 2) {
            alternatives.add(bound.get(i + 1));
        }
        List<Operand> results = rules.unify(alternatives, "CASE");
        for (int i = 1; i < results.size(); i++) {
            Operand when = bound.get(2 * (i - 1));
            inputs.add(subject == null ? rules.condition(when, "WHEN") : equal(subject, when));
            inputs.add(results.get(i));
        }
        inputs.add(results.get(0));
        return Operand.of(new Expr.Choice(Operand.exprs(inputs), results.get(0).type()), inputs);
    }

    private Operand equal(Operand subject, Operand when) {
        Operand typed = Operand.of(rules.output(subject), List.of(subject));
        return Operand.of(rules.compare(ComparisonOperator.EQUAL, typed, when), List.of(subject, when));
    }
}
