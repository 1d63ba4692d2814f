package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.postgres.function.PostgresCasts;
import io.rowcast.internal.dialect.postgres.value.PostgresValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** Gives literals and binds their types, and converts between types. */
final class Conversions {

    private static final Set<TypeKind> PREFERRED =
            EnumSet.of(TypeKind.BOOLEAN, TypeKind.DOUBLE, TypeKind.TEXT, TypeKind.TIMESTAMPTZ, TypeKind.INTERVAL);

    /** The groups within which PostgreSQL looks for a common type. */
    enum Category {
        BOOLEAN,
        NUMBER,
        STRING,
        DATE_TIME,
        TIMESPAN,
        ENUM,
        ARRAY,
        OTHER
    }

    private final PostgresValues values;
    private final PostgresCasts casts;

    Conversions(PostgresValues values, PostgresCasts casts) {
        this.values = values;
        this.casts = casts;
    }

    static Category category(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Category.BOOLEAN;
            case SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, NUMERIC -> Category.NUMBER;
            case TEXT, VARCHAR, CHAR -> Category.STRING;
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> Category.DATE_TIME;
            case INTERVAL -> Category.TIMESPAN;
            case ENUM -> Category.ENUM;
            case ARRAY -> Category.ARRAY;
            case UUID, BYTEA, JSON, JSONB, OTHER, UNKNOWN, PATTERN, ANY -> Category.OTHER;
        };
    }

    static boolean isPreferred(SqlType type) {
        return PREFERRED.contains(type.kind());
    }

    /** Whether it is a string, or a bound list of strings, that takes its type from where it stands. */
    static boolean isUntyped(SqlType type) {
        return (type.kind() == TypeKind.ARRAY ? type.elementType() : type).kind() == TypeKind.UNKNOWN;
    }

    static boolean same(SqlType one, SqlType other) {
        return one.kind() == other.kind() && one.name().equals(other.name());
    }

    /** The type without its modifiers and collation. */
    static SqlType bare(SqlType type) {
        return type.kind() == TypeKind.ARRAY
                ? SqlType.arrayOf(bare(type.elementType()))
                : type.withModifiers(SqlType.UNSET, 0).withCollation(null);
    }

    /** The type that it has when nothing says otherwise. */
    static SqlType settled(SqlType type) {
        if (!isUntyped(type)) {
            return bare(type);
        }
        return type.kind() == TypeKind.ARRAY ? SqlType.arrayOf(SqlType.TEXT) : SqlType.TEXT;
    }

    /** Refuses a type whose values the engine knows only as text. */
    static void requireModelled(SqlType type) {
        if (type.kind() == TypeKind.OTHER) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query computes with type " + type + ", which the engine can only select or test for NULL");
        }
    }

    static Operand call(Routine routine, List<Operand> arguments) {
        return Operand.of(new Expr.Call(routine, Operand.exprs(arguments)), arguments);
    }

    boolean isImplicit(SqlType from, SqlType to) {
        if (isUntyped(from)) {
            return from.kind() != TypeKind.ARRAY || to.kind() == TypeKind.ARRAY;
        }
        return same(from, to)
                || casts.find(bare(from), bare(to))
                        .filter(PostgresCasts.Cast::implicit)
                        .isPresent();
    }

    /** The type to which all convert, as PostgreSQL picks it for CASE, IN and the like. Their order counts. */
    Optional<SqlType> commonType(List<Operand> operands) {
        SqlType common = SqlType.UNKNOWN;
        for (Operand operand : operands) {
            SqlType next = operand.type();
            if (same(common, next) || (isUntyped(next) && common.kind() != TypeKind.UNKNOWN)) {
                continue;
            }
            if (!isUntyped(common) && category(common) != category(next)) {
                return Optional.empty();
            }
            if (isUntyped(common) || (!isPreferred(common) && isImplicit(common, next) && !isImplicit(next, common))) {
                common = next;
            }
        }
        SqlType chosen = settled(common);
        return operands.stream().allMatch(operand -> isImplicit(operand.type(), chosen))
                ? Optional.of(chosen)
                : Optional.empty();
    }

    List<Operand> unify(List<Operand> operands, String construct) {
        SqlType common = commonType(operands).orElseThrow(() -> {
            operands.forEach(operand -> requireModelled(operand.type()));
            return ErrorCode.TYPE_MISMATCH.exception(construct + " cannot mix the types "
                    + operands.stream()
                            .map(operand -> operand.type().name())
                            .distinct()
                            .toList() + ". Add a cast");
        });
        return convertAll(operands, common);
    }

    List<Operand> convertAll(List<Operand> operands, SqlType to) {
        return operands.stream().map(operand -> convert(operand, to)).toList();
    }

    List<Operand> convertEach(List<Operand> operands, List<SqlType> types) {
        return IntStream.range(0, operands.size())
                .mapToObj(i -> convert(operands.get(i), types.get(i)))
                .toList();
    }

    Optional<Routine> routine(SqlType from, SqlType to) {
        return casts.find(from, to).map(PostgresCasts.Cast::routine);
    }

    /** Applies the cast to a type, implicit or not, and that type's modifiers. */
    Operand convert(Operand operand, SqlType to) {
        SqlType bare = bare(to);
        Operand typed = isUntyped(operand.type()) ? read(operand, bare) : operand;
        if (same(typed.type(), to) && bare.equals(to)) {
            return typed.relabelled(bare);
        }
        requireModelled(typed.type());
        requireModelled(to);
        Routine routine = casts.find(bare(typed.type()), to)
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH.exception("cannot cast " + typed.type() + " to " + to))
                .routine();
        return (routine == null ? typed : call(routine, List.of(typed))).relabelled(bare);
    }

    Object parse(SqlType type, String text) {
        try {
            return values.parse(type, text);
        } catch (EvaluationException e) {
            throw ErrorCode.INVALID_VALUE.exception(
                    "the literal " + Token.excerpt(text) + " is not a value of type " + type + ": " + e.getMessage(),
                    e);
        }
    }

    /** Reads a string literal as a type, or has the engine do so for a bind. */
    private Operand read(Operand untyped, SqlType as) {
        SqlType type = untyped.kind() == TypeKind.ARRAY && as.kind() != TypeKind.ARRAY ? settled(untyped.type()) : as;
        Expr leaf;
        if (untyped.expr() instanceof Expr.Bind bind) {
            requireModelled(type);
            leaf = new Expr.Bind(bind.index(), type, true);
        } else if (((Expr.Constant) untyped.expr()).value() instanceof String text) {
            requireModelled(type);
            leaf = new Expr.Constant(parse(type, text), type, true);
        } else {
            leaf = new Expr.Constant(null, type, true);
        }
        return Operand.of(leaf, List.of(untyped));
    }
}
