package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.ValueOrdering;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.dialect.h2.value.NumberTypes;
import io.rowcast.internal.dialect.h2.value.TextOrdering;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.WordOrdering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Types comparisons, IN and ANY. A column stays bare where its ordering allows, so that the index can use it. */
final class H2Comparisons {

    private final Coercions coercions;
    private final Collation collation;

    H2Comparisons(Coercions coercions, Collation collation) {
        this.coercions = coercions;
        this.collation = collation;
    }

    Expr compare(ComparisonOperator operator, Operand left, Operand right) {
        SqlType type = common(left, right);
        boolean equality = operator == ComparisonOperator.EQUAL
                || operator == ComparisonOperator.NOT_EQUAL
                || operator == ComparisonOperator.NOT_DISTINCT;
        Ordering ordering = equality ? equality(type) : ordering(type);
        return new Expr.Comparison(operator, side(left, type), side(right, type), ordering);
    }

    /** H2 converts a list of constants to one type, but compares binds one by one. Both must come to the same. */
    List<Expr> in(Operand value, List<Operand> list) {
        List<SqlType> types = list.stream()
                .filter(item -> !Coercions.isNull(item))
                .map(item -> common(value, item))
                .distinct()
                .toList();
        boolean exact = types.stream().allMatch(type -> type.kind().isInteger() || type.equals(SqlType.NUMERIC))
                && Stream.concat(Stream.of(value), list.stream())
                        .noneMatch(item -> Coercions.isUntyped(item) && !Coercions.isNull(item));
        if (types.size() > 1 && !exact) {
            throw Coercions.unknown("an IN list that mixes the types " + types);
        }
        SqlType type = types.stream().reduce(NumberTypes::common).orElseGet(() -> common(value, list.get(0)));
        if (type.kind() == TypeKind.CHAR
                && list.size() > 1
                && list.stream().allMatch(item -> Coercions.isLiteral(item.expr()))
                && !list.stream().allMatch(item -> fills(item, value.type()))) {
            throw Coercions.unknown("IN for a char(n), with literals of another length. H2 counts the padding there");
        }
        List<Operand> fixed = list.stream().filter(item -> !item.variable()).toList();
        List<Expr> conditions = new ArrayList<>();
        if (fixed.size() > 1) {
            List<Operand> elements =
                    fixed.stream().map(item -> coercions.widen(item, type)).toList();
            SqlType arrayType = SqlType.arrayOf(type.kind().isText() ? H2Types.STRING : type);
            Operand array = Coercions.call(
                    "array", arrayType, elements, (Routine.NullAware) all -> SqlArray.of(Arrays.asList(all)));
            conditions.add(new Expr.Membership(side(value, type), array.expr(), equality(type)));
        }
        for (Operand item : list) {
            if (fixed.size() == 1 || item.variable()) {
                conditions.add(compare(ComparisonOperator.EQUAL, value, item));
            }
        }
        return conditions;
    }

    /** Whether it has the padding that a stored value has. */
    private boolean fills(Operand literal, SqlType padded) {
        return literal.expr() instanceof Expr.Constant constant
                && (constant.value() == null
                        || (coercions.settings().pads()
                                ? constant.value().toString().length() == padded.precision()
                                : !constant.value().toString().endsWith(" ")));
    }

    /** Only {@code = ANY} and {@code <> ALL}, with a bound list. */
    Expr quantified(String operator, boolean all, Operand value, Operand array) {
        if (!operator.equals(all ? "<>" : "=")
                || array.kind() != TypeKind.ARRAY
                || !(array.expr() instanceof Expr.Bind bind)) {
            throw Coercions.unknown("ANY or ALL, other than = ANY and <> ALL with a bound list");
        }
        SqlType element = array.type().elementType();
        SqlType type = common(value, Operand.of(new Expr.Bind(bind.index(), element, bind.quoted())));
        if (type.kind() == TypeKind.CHAR || (element.kind().isFloat() && !element.equals(type))) {
            throw Coercions.unknown("ANY or ALL of a list of " + element + " for type " + value.type());
        }
        SqlType held = SqlType.arrayOf(type.kind().isText() ? H2Types.STRING : type);
        Expr any = new Expr.Membership(
                side(value, type), new Expr.Bind(bind.index(), held, bind.quoted()), equality(type));
        return all ? new Expr.Test(Expr.Test.Kind.NOT, any) : any;
    }

    /** The type, without modifiers, as which two operands compare. */
    private SqlType common(Operand left, Operand right) {
        Coercions.requireModelled(left);
        Coercions.requireModelled(right);
        SqlType one = Coercions.isUntyped(left) ? coercions.settled(right).type() : left.type();
        SqlType other = Coercions.isUntyped(right) ? one : right.type();
        SqlType type = Coercions.higher(one, other);
        boolean padsBytes = one.kind() == TypeKind.BYTEA
                && (one.name().equals("binary") || other.name().equals("binary"));
        boolean truthAsText =
                one.kind() == TypeKind.BOOLEAN && Stream.of(left, right).anyMatch(H2Comparisons::isString);
        boolean padded = one.kind() == TypeKind.CHAR || other.kind() == TypeKind.CHAR;
        if (type == null || padsBytes || truthAsText || (padded && type.equals(H2Types.CLOB))) {
            throw Coercions.unknown("how H2 compares " + one + " with " + other);
        }
        return padded ? SqlType.CHAR : H2Types.bare(type);
    }

    private static boolean isString(Operand operand) {
        return Coercions.isUntyped(operand) && !Coercions.isNull(operand) && operand.expr() instanceof Expr.Constant;
    }

    /** The orderings of integers, of floats and of decimals each take all of their kind. */
    private Expr side(Operand operand, SqlType type) {
        TypeKind kind = operand.kind();
        if (kind == TypeKind.NUMERIC && operand.expr() instanceof Expr.Constant literal) {
            // Without its precision, so that queries that differ only in the literal share a template.
            return new Expr.Constant(literal.value(), H2Types.bare(literal.type()), false);
        }
        if (kind == TypeKind.NUMERIC && operand.expr() instanceof Expr.Bind bind) {
            return new Expr.Bind(bind.index(), H2Types.bare(bind.type()), bind.quoted());
        }
        boolean asItIs = kind == TypeKind.NUMERIC
                || (kind.isInteger() && type.kind().isInteger())
                || (kind.isFloat() && type.kind().isFloat());
        return (asItIs ? operand : coercions.widen(operand, type)).expr();
    }

    /** One under which the same values are equal as under {@link #ordering}. */
    Ordering equality(SqlType type) {
        Ordering ordering = ordering(type.equals(H2Types.CLOB) ? H2Types.STRING : type);
        return ordering == TextOrdering.UNITS ? CodePointOrdering.INSTANCE : ordering;
    }

    Ordering ordering(SqlType type) {
        Coercions.requireModelled(Operand.column(0, type));
        if (type.equals(H2Types.CLOB)) {
            throw Coercions.unknown("the order of type " + type);
        }
        if (type.kind().isText()) {
            requireNoCollation();
            return type.kind() == TypeKind.CHAR ? TextOrdering.PADDED_UNITS : TextOrdering.UNITS;
        }
        return switch (type.kind()) {
            case NUMERIC -> ValueOrdering.NUMERIC;
            case UUID -> ValueOrdering.UUID;
            case BYTEA -> ValueOrdering.BYTEA;
            default -> new WordOrdering(type);
        };
    }

    void requireNoCollation() {
        if (!collation.deterministic()) {
            throw ErrorCode.NEEDS_REREAD.exception("the query compares texts under the database's collation "
                    + collation.name() + ", which the engine does not reproduce");
        }
    }
}
