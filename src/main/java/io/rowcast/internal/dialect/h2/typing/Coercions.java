package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.dialect.h2.value.H2Values;
import io.rowcast.internal.dialect.h2.value.NumberTypes;
import io.rowcast.internal.dialect.h2.value.NumberValues;
import io.rowcast.internal.dialect.h2.value.TimeValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives strings their types, and converts between types. What it does not know, it leaves to the database. */
final class Coercions {

    private final H2Values values;
    private final ZoneId zone;
    private final H2Settings settings;

    Coercions(ZoneId zone, H2Settings settings) {
        this.settings = settings;
        this.values = new H2Values(zone);
        this.zone = zone;
    }

    H2Settings settings() {
        return settings;
    }

    static RowcastException unknown(String what) {
        return ErrorCode.NEEDS_REREAD.exception("the engine does not reproduce " + what);
    }

    static boolean isUntyped(Operand operand) {
        return operand.kind() == TypeKind.UNKNOWN;
    }

    static boolean isNull(Operand operand) {
        return isUntyped(operand) && operand.expr() instanceof Expr.Constant constant && constant.value() == null;
    }

    /** Whether H2 works it out while it prepares the query, and gives it the type of its value. */
    static boolean isLiteral(Expr expr) {
        return expr instanceof Expr.Leaf
                ? expr instanceof Expr.Constant
                : expr.children().stream().allMatch(Coercions::isLiteral);
    }

    /** Refuses a value that the engine can only select or test for NULL. */
    static void requireModelled(Operand operand) {
        SqlType type = operand.type();
        if (H2Types.isTooFine(type)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query computes with a " + type + " of more than 6 fractional digits, and the engine holds 6");
        }
        if (Set.of(TypeKind.OTHER, TypeKind.JSON, TypeKind.ARRAY).contains(type.kind())
                || type.name().equals(H2Types.IGNORING_CASE.name())) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query computes with type " + type + ", which the engine can only select or test for NULL");
        }
    }

    static Operand call(String name, SqlType result, List<Operand> arguments, Routine.Body body) {
        List<Expr> operands = Operand.exprs(arguments);
        boolean folded = result.kind() == TypeKind.NUMERIC && operands.stream().allMatch(Coercions::isLiteral);
        List<SqlType> parameters =
                operands.stream().map(operand -> H2Types.bare(operand.type())).toList();
        // The name keeps what the type loses, since bodies depend on it.
        String sized =
                result.kind() == TypeKind.NUMERIC ? name + " " + result.precision() + "," + result.scale() : name;
        Routine routine = new Routine(folded ? sized : name, parameters, folded ? H2Types.bare(result) : result, body);
        return Operand.of(new Expr.Call(routine, operands), arguments);
    }

    static Operand onValues(String name, SqlType result, List<Operand> arguments, Routine.OnValues body) {
        return call(name, result, arguments, body);
    }

    /** With a type of its own. */
    Operand settled(Operand operand) {
        if (operand.kind() == TypeKind.ARRAY && operand.type().elementType().kind() == TypeKind.UNKNOWN) {
            return read(operand, SqlType.arrayOf(H2Types.STRING));
        }
        return isUntyped(operand) ? read(operand, H2Types.STRING) : operand;
    }

    /** Reads a string literal or NULL as a type, or has the engine do so for a bind. */
    Operand read(Operand untyped, SqlType as) {
        SqlType type = as.kind().isText() ? H2Types.STRING : H2Types.bare(as);
        if (type.kind() == TypeKind.BYTEA && !isNull(untyped)) {
            throw unknown("how H2 takes a string for bytes");
        }
        if (untyped.expr() instanceof Expr.Bind bind) {
            return Operand.of(new Expr.Bind(bind.index(), type, true));
        }
        Object text = ((Expr.Constant) untyped.expr()).value();
        try {
            return Operand.of(new Expr.Constant(text == null ? null : values.convert(type, text), type, true));
        } catch (EvaluationException e) {
            throw ErrorCode.INVALID_VALUE.exception(
                    "the literal " + Token.excerpt(String.valueOf(text)) + " is not a value of type " + type, e);
        }
    }

    /** The type in which two typed values meet; null if the engine knows none. */
    static @Nullable SqlType higher(SqlType one, SqlType other) {
        if (H2Types.isNumber(one) && H2Types.isNumber(other)) {
            return NumberTypes.higher(one, other);
        }
        if (one.kind().isText() && other.kind().isText()) {
            return one.equals(H2Types.CLOB) || other.equals(H2Types.CLOB) ? H2Types.CLOB : H2Types.STRING;
        }
        if (H2Types.isMoment(one) && H2Types.isMoment(other)) {
            return H2Types.bare(one.kind().compareTo(other.kind()) > 0 ? one : other);
        }
        return one.kind() == other.kind() && one.labels().equals(other.labels()) ? H2Types.bare(one) : null;
    }

    /** Converts an operand to the {@link #higher} type, without rounding it. */
    Operand widen(Operand operand, SqlType to) {
        if (isUntyped(operand)) {
            return read(operand, to);
        }
        SqlType from = operand.type();
        if (from.name().equals(to.name()) || to.kind().isText() || to.kind() == TypeKind.BYTEA) {
            return operand;
        }
        if (H2Types.isNumber(to)) {
            SqlType type = H2Types.bare(to);
            return type.kind().isInteger()
                    ? call("widen", type, List.of(operand), (Routine.OnWord) word -> word)
                    : onValues("widen", type, List.of(operand), all -> NumberValues.widened(type, (Number) all[0]));
        }
        return moment(operand, H2Types.bare(to));
    }

    /** Between instants and clock readings, the session's zone counts. */
    private Operand moment(Operand operand, SqlType to) {
        boolean zoned = operand.kind() == TypeKind.TIMESTAMPTZ || to.kind() == TypeKind.TIMESTAMPTZ;
        return onValues(zoned ? "cast in " + zone : "cast", to, List.of(operand), all -> {
            LocalDateTime local = all[0] instanceof Instant instant
                    ? LocalDateTime.ofInstant(instant, zone)
                    : all[0] instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) all[0];
            return values.convert(
                    to,
                    switch (to.kind()) {
                        case DATE -> local.toLocalDate();
                        case TIMESTAMP -> local;
                        default -> TimeValues.instant(local, zone);
                    });
        });
    }

    /** The results of a CASE and the like. A decimal keeps its own scale, whatever the type's. */
    List<Operand> unify(List<Operand> alternatives, String construct) {
        SqlType common = null;
        for (Operand each : alternatives) {
            if (!isUntyped(each)) {
                requireModelled(each);
                requireStoredAsHeld(each);
                common = higher(common == null ? each.type() : common, each.type());
                if (common == null) {
                    throw unknown("how " + construct + " mixes " + each.type() + " with another type");
                }
            }
        }
        boolean strings = alternatives.stream().anyMatch(each -> isUntyped(each) && !isNull(each));
        if (!strings
                && alternatives.stream().anyMatch(each -> each.kind() == TypeKind.CHAR)
                && alternatives.stream().allMatch(each -> each.kind() == TypeKind.CHAR || isNull(each))) {
            throw unknown("how " + construct + " pads a char(n)");
        }
        if (H2Types.CLOB.equals(common)) {
            throw unknown(construct + " of type " + common);
        }
        if (common == null) {
            common = H2Types.STRING;
        } else if (strings && common.kind() == TypeKind.NUMERIC) {
            throw unknown("how " + construct + " mixes a decimal with a string or a null bind");
        }
        SqlType type = common;
        return alternatives.stream()
                .map(each -> widen(each, type).relabelled(type))
                .toList();
    }

    Operand cast(Operand given, SqlType to) {
        requireModelled(given);
        requireModelled(Operand.column(0, to));
        Operand operand = given;
        if (isUntyped(given)) {
            operand = read(given, to);
        }
        SqlType from = operand.type();
        if (H2Types.isNumber(from) && H2Types.isNumber(to)) {
            return from.equals(to) && to.kind() != TypeKind.NUMERIC
                    ? operand
                    : onValues("cast", to, List.of(operand), all -> {
                        if (H2Types.isDecfloat(from) && to.kind().isInteger() && all[0] instanceof Double) {
                            throw NumberValues.outOfRange(to);
                        }
                        return NumberValues.cast(to, (Number) all[0]);
                    });
        }
        if (to.kind() == TypeKind.VARCHAR) {
            int length = to.precision() == SqlType.UNSET ? Integer.MAX_VALUE : to.precision();
            return onValues("cast to " + length, H2Types.STRING, List.of(text(operand)), all -> {
                String text = (String) all[0];
                return text.substring(0, Math.min(length, text.length()));
            });
        }
        boolean timed =
                to.kind() == TypeKind.TIME || to.kind() == TypeKind.TIMESTAMP || to.kind() == TypeKind.TIMESTAMPTZ;
        if (timed && to.precision() < H2Types.MICROS && from.kind() != TypeKind.DATE) {
            throw unknown("how a cast rounds to fewer than 6 fractional digits of a second");
        }
        if (from.kind() == to.kind()
                && !to.kind().isText()
                && to.kind() != TypeKind.BYTEA
                && from.labels().equals(to.labels())) {
            return operand;
        }
        if (H2Types.isMoment(from) && H2Types.isMoment(to)) {
            return moment(operand, H2Types.bare(to));
        }
        throw unknown("the cast from " + from + " to " + to);
    }

    /** The operand as a function of texts sees it. */
    Operand text(Operand given) {
        Operand operand = settled(given);
        requireModelled(operand);
        TypeKind kind = operand.kind();
        if (kind.isText()) {
            requireStoredAsHeld(operand);
            return operand;
        }
        if (kind == TypeKind.TIMESTAMPTZ || kind == TypeKind.BYTEA || H2Types.isDecfloat(operand.type())) {
            throw unknown("the text of type " + operand.type());
        }
        return onValues("text", H2Types.STRING, List.of(operand), all -> H2Values.print(all[0]));
    }

    /** The operand as a function takes a count or a position. */
    Operand integer(Operand operand) {
        if (!isUntyped(operand) && !operand.kind().isInteger()) {
            throw unknown("how H2 takes type " + operand.type() + " for an integer");
        }
        return cast(operand, SqlType.INTEGER);
    }

    /** In that mode H2 pads only what it returns. */
    private void requireStoredAsHeld(Operand operand) {
        if (operand.kind() == TypeKind.CHAR && settings.imitatesPostgres()) {
            throw unknown("the text of a char(n) in MODE=PostgreSQL");
        }
    }
}
