package io.rowcast.internal.dialect.sqlite.typing;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.sqlite.function.Functions;
import io.rowcast.internal.dialect.sqlite.value.Affinity;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.dialect.sqlite.value.StorageOrdering;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes operands. Each is a condition, or a value whose type names its affinity and has its collation. A derivation of
 * {@code COLUMN} without a collation marks what a subquery has computed.
 */
final class Operands {

    private static final String COLLATE = "collate ";

    private static final Routine AS_INTEGER = new Routine(
            "integer", List.of(SqlType.BOOLEAN), SqliteValues.ANY, (Routine.OnValues) x -> (Boolean) x[0] ? 1L : 0L);

    private Operands() {}

    static Operand constant(@Nullable Object value) {
        return Operand.of(new Expr.Constant(value, SqliteValues.ANY, false));
    }

    /** A condition is 1 or 0, and a string is a text. */
    static Operand value(Operand operand) {
        Expr expr = operand.expr();
        if (operand.kind() == TypeKind.ANY) {
            return operand;
        }
        if (operand.kind() == TypeKind.ARRAY) {
            throw misplacedList();
        }
        if (expr instanceof Expr.Constant literal) {
            Object value = literal.value() instanceof Boolean truth ? Integer.valueOf(truth ? 1 : 0) : literal.value();
            return constant(value instanceof Integer small ? Long.valueOf(small) : value);
        }
        return expr instanceof Expr.Bind bind
                ? Operand.of(new Expr.Bind(bind.index(), SqliteValues.ANY, false))
                : Operand.of(new Expr.Call(AS_INTEGER, List.of(expr)), List.of(operand));
    }

    static List<Operand> values(List<Operand> operands) {
        return operands.stream().map(Operands::value).toList();
    }

    static Operand call(Routine routine, List<Operand> arguments) {
        return Operand.of(new Expr.Call(routine, Operand.exprs(values(arguments))), arguments);
    }

    /** An operation that passes its operand's collation on. */
    static Operand through(String name, Affinity affinity, Operand operand, UnaryOperator<Object> body) {
        Operand value = value(operand);
        SqlType type = affinity.type().withCollation(value.type().collation());
        Expr result = new Expr.Call(Functions.routine(name, 1, type, x -> body.apply(x[0])), List.of(value.expr()));
        return new Operand(result, type, type.collation(), value.derivation(), value.variable());
    }

    static Operand collated(Operand operand, String name) {
        Operand value = value(operand);
        SqlType type = value.type().withCollation(StorageOrdering.collation(name));
        Expr result = new Expr.Call(Functions.routine(COLLATE + name, 1, type, x -> x[0]), List.of(value.expr()));
        return new Operand(result, type, type.collation(), Operand.Derivation.COLLATE_CLAUSE, value.variable());
    }

    /** The collation of a comparison: that of the first COLLATE clause, else that of the first column. */
    static StorageOrdering ordering(List<Operand> sides) {
        sides.forEach(Operands::requireNoInnerCollate);
        return firstOrdering(sides.stream()
                .sorted(Comparator.comparing(side -> side.derivation() != Operand.Derivation.COLLATE_CLAUSE))
                .toList());
    }

    /** The collation of a function: that of the first argument with one. */
    static StorageOrdering firstOrdering(List<Operand> arguments) {
        boolean computed = false;
        for (Operand argument : arguments) {
            requireNoInnerCollate(argument);
            Collation own = argument.type().collation();
            if (own != null) {
                StorageOrdering ordering = StorageOrdering.under(own);
                if (computed && ordering != StorageOrdering.BINARY) {
                    // SQLite gives the computed column BINARY, but a read has the expression in its place.
                    throw ErrorCode.NEEDS_REREAD.exception(
                            "the query compares what a subquery computes with a value of the collation " + own.name());
                }
                return ordering;
            }
            computed |= argument.derivation() == Operand.Derivation.COLUMN;
        }
        return StorageOrdering.BINARY;
    }

    static boolean hasCollate(Expr expr) {
        return has(
                expr,
                part -> part instanceof Expr.Call call && call.routine().name().startsWith(COLLATE));
    }

    /** Parts may be shared, so each is visited once. */
    static boolean has(Expr expr, Predicate<Expr> test) {
        Set<Expr> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Expr> pending = new ArrayDeque<>(List.of(expr));
        while (!pending.isEmpty()) {
            Expr part = pending.pop();
            if (test.test(part)) {
                return true;
            }
            part.children().stream().filter(seen::add).forEach(pending::push);
        }
        return false;
    }

    static RowcastException misplacedList() {
        return ErrorCode.TYPE_MISMATCH.exception(
                "SQLite has no arrays. A list can only be bound to = ANY(?) or <> ALL(?)");
    }

    /** SQLite passes one on through any expression around it, even from the condition of a CASE. */
    private static void requireNoInnerCollate(Operand value) {
        if (value.type().collation() == null && hasCollate(value.expr())) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query compares an expression that has a COLLATE clause inside. Put the clause after it");
        }
    }
}
