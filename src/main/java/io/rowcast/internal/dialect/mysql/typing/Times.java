package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.dialect.mysql.value.Temporals;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Converts between dates and times, and takes them apart. A {@code timestamp} is seen in the session's zone. */
final class Times {

    private static final Pattern ONLY_DATE = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?");

    private final ZoneId zone;
    private final Server server;

    Times(ZoneId zone, Server server) {
        this.zone = zone;
        this.server = server;
    }

    static boolean hasDate(Operand operand) {
        return MySqlTypes.isDate(operand.type()) || operand.kind() == TypeKind.TIMESTAMPTZ;
    }

    /** Whether it is a date, or a literal that has no more. */
    static boolean isOnlyDate(Operand operand) {
        return operand.kind() == TypeKind.DATE
                || (operand.expr() instanceof Expr.Constant literal
                        && literal.value() instanceof String text
                        && ONLY_DATE.matcher(text).matches());
    }

    /** The server compares such values by their instants, or by their local times, as its plan has it. */
    void requireOneOrder(Operand operand) {
        if (operand.kind() == TypeKind.TIMESTAMPTZ && !zone.getRules().isFixedOffset()) {
            throw Conversions.refusal("compares timestamp columns with each other in a time zone that repeats an hour");
        }
    }

    Operand toDateTime(Operand operand) {
        return switch (operand.kind()) {
            case TIMESTAMP -> operand;
            case DATE ->
                Conversions.map("datetime", MySqlTypes.DATETIME, operand, date -> ((LocalDate) date).atStartOfDay());
            case TIMESTAMPTZ ->
                Conversions.map(
                        "local " + zone,
                        MySqlTypes.DATETIME,
                        operand,
                        instant -> Temporals.local((Instant) instant, zone));
            default ->
                read(operand, MySqlTypes.DATETIME, text -> {
                    LocalDateTime value = Temporals.dateTime(text);
                    if (value.equals(LocalDateTime.MIN) && server.has("NO_ZERO_DATE")) {
                        throw Conversions.refusal("has a zero date under the sql_mode NO_ZERO_DATE");
                    }
                    return value;
                });
        };
    }

    /** For a comparison, in which a zero date stays what it is. */
    Operand toDate(Operand operand) {
        return operand.kind() == TypeKind.DATE
                ? operand
                : Conversions.map(
                        "date", MySqlTypes.DATE, toDateTime(operand), value -> ((LocalDateTime) value).toLocalDate());
    }

    Operand toTime(Operand operand) {
        return operand.kind() == TypeKind.TIME ? operand : read(operand, MySqlTypes.TIME, Temporals::time);
    }

    /** A constant that a {@code timestamp} column is compared with. */
    Operand toInstant(Operand constant) {
        return Conversions.map("instant " + zone, MySqlTypes.TIMESTAMP, toDateTime(constant), value -> {
            LocalDateTime local = (LocalDateTime) value;
            if (!local.equals(LocalDateTime.MIN)
                    && zone.getRules().getValidOffsets(local).size() != 1) {
                throw Conversions.refusal("compares a timestamp with a time that the clocks skip or repeat");
            }
            return Temporals.instant(local, zone);
        });
    }

    /** A cast to {@code date} or to {@code datetime}, with as many fractional digits as the value has. */
    Operand cast(Operand operand, SqlType type) {
        boolean date = type.kind() == TypeKind.DATE;
        int digits = operand.kind() == TypeKind.DATE ? 0 : operand.type().precision();
        if (!date && type.precision() < 6 && (digits == SqlType.UNSET || digits > type.precision())) {
            throw Conversions.refusal("casts to a datetime that may have too few fractional digits");
        }
        // IS NULL may take a zero date that has been cast for NULL.
        return Conversions.map(
                "cast",
                operand.variable() ? MySqlTypes.notNull(type) : type,
                toDateTime(operand),
                value -> date ? ((LocalDateTime) value).toLocalDate() : value);
    }

    /** Empty if the engine knows no such field. */
    Optional<Operand> field(String name, Operand operand) {
        ChronoField field = switch (name) {
            case "year" -> ChronoField.YEAR;
            case "month", "quarter" -> ChronoField.MONTH_OF_YEAR;
            case "day", "dayofmonth" -> ChronoField.DAY_OF_MONTH;
            case "hour" -> ChronoField.HOUR_OF_DAY;
            case "minute" -> ChronoField.MINUTE_OF_HOUR;
            case "second" -> ChronoField.SECOND_OF_MINUTE;
            case "microsecond" -> ChronoField.MICRO_OF_SECOND;
            default -> null;
        };
        if (field != null && field.isTimeBased() && operand.kind() == TypeKind.TIME) {
            return Optional.of(
                    Conversions.map(name, MySqlTypes.BIGINT, operand, time -> ((LocalTime) time).getLong(field)));
        }
        if (field == null || !hasDate(operand)) {
            return Optional.empty();
        }
        return Optional.of(Conversions.map(name, MySqlTypes.BIGINT, toDateTime(operand), value -> {
            long number = value.equals(LocalDateTime.MIN) ? 0 : ((LocalDateTime) value).getLong(field);
            return name.equals("quarter") ? (number + 2) / 3 : number;
        }));
    }

    Operand daysBetween(Operand later, Operand earlier) {
        Routine.OnValues body = both -> both[0].equals(LocalDate.MIN) || both[1].equals(LocalDate.MIN)
                ? null
                : (Object) (dayNumber((LocalDate) both[0]) - dayNumber((LocalDate) both[1]));
        return Conversions.call("datediff", MySqlTypes.BIGINT, body, toDate(later), toDate(earlier));
    }

    /** The server has no leap day in the year 0. */
    private static long dayNumber(LocalDate date) {
        return date.toEpochDay() + (date.getYear() == 0 && date.getMonthValue() <= 2 ? 1 : 0);
    }

    /** The server reads many more forms, each in its own way. */
    private static Operand read(Operand operand, SqlType type, Function<String, Object> reader) {
        if (operand.variable() || !Conversions.isText(operand)) {
            throw Conversions.refusal("uses a value of type " + operand.type() + " as a " + type);
        }
        return Conversions.map("read", type, Conversions.toText(operand), text -> {
            try {
                return reader.apply((String) text);
            } catch (EvaluationException otherForm) {
                throw Conversions.refusal(
                        "reads a " + type + " from a string that is not a valid one in the form 2024-01-31 12:30:00");
            }
        });
    }
}
