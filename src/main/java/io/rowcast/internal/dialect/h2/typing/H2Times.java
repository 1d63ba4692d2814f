package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.dialect.h2.value.TimeValues;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The functions of dates and times. H2 works on a {@code timestamp with time zone} at the offset that it was stored with.
 * The engine holds only the instant, so it leaves most of those to the database.
 */
final class H2Times {

    private static final Map<String, ChronoField> FIELDS = Map.of(
            "year", ChronoField.YEAR,
            "month", ChronoField.MONTH_OF_YEAR,
            "day", ChronoField.DAY_OF_MONTH,
            "day_of_month", ChronoField.DAY_OF_MONTH,
            "day_of_year", ChronoField.DAY_OF_YEAR,
            "iso_day_of_week", ChronoField.DAY_OF_WEEK,
            "nanosecond", ChronoField.NANO_OF_SECOND,
            "hour", ChronoField.HOUR_OF_DAY,
            "minute", ChronoField.MINUTE_OF_HOUR,
            "second", ChronoField.SECOND_OF_MINUTE);

    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "year", ChronoUnit.YEARS,
            "month", ChronoUnit.MONTHS,
            "day", ChronoUnit.DAYS,
            "hour", ChronoUnit.HOURS,
            "minute", ChronoUnit.MINUTES,
            "second", ChronoUnit.SECONDS);

    private final Coercions coercions;

    H2Times(Coercions coercions) {
        this.coercions = coercions;
    }

    /** Null if it is none of these. */
    @Nullable
    Operand function(String name, List<Operand> arguments) {
        Operand time = arguments.get(arguments.size() - 1);
        if (!H2Types.isMoment(time.type()) && time.kind() != TypeKind.TIME) {
            return null;
        }
        Coercions.requireModelled(time);
        String word = arguments.get(0).expr() instanceof Expr.Constant literal && literal.value() instanceof String text
                ? text.toLowerCase(Locale.ROOT)
                : "";
        if (arguments.size() == 1 || (name.equals("extract") && arguments.size() == 2)) {
            return extract(arguments.size() == 1 ? name : word, time);
        }
        ChronoUnit unit = UNITS.get(word);
        boolean adds = (name.equals("dateadd") || name.equals("timestampadd")) && arguments.size() == 3;
        if (adds && unit != null && time.kind() == TypeKind.TIMESTAMPTZ && unit.compareTo(ChronoUnit.DAYS) <= 0) {
            // At a fixed offset, every day has 24 hours.
            return Coercions.onValues(
                    "dateadd " + unit,
                    SqlType.TIMESTAMPTZ,
                    List.of(time, coercions.integer(arguments.get(1))),
                    all -> TimeValues.convert(TypeKind.TIMESTAMPTZ, ((Instant) all[0]).plus((Integer) all[1], unit)));
        }
        if (unit == null || time.kind() == TypeKind.TIMESTAMPTZ || time.kind() == TypeKind.TIME) {
            return null;
        }
        return switch (name + "/" + arguments.size()) {
            case "date_trunc/2" ->
                time.kind() == TypeKind.DATE && coercions.settings().imitatesPostgres()
                        ? null
                        : moved("date_trunc " + unit, List.of(time), all -> truncated(local(all[0]), unit));
            case "dateadd/3", "timestampadd/3" ->
                unit.isTimeBased() && time.kind() == TypeKind.DATE
                        ? null
                        : moved(
                                "dateadd " + unit,
                                List.of(time, coercions.integer(arguments.get(1))),
                                all -> local(all[0]).plus((Integer) all[1], unit));
            case "datediff/3", "timestampdiff/3" -> difference(unit, arguments.get(1), time);
            default -> null;
        };
    }

    private static @Nullable Operand extract(String name, Operand time) {
        TemporalField field = name.equals("quarter") ? IsoFields.QUARTER_OF_YEAR : FIELDS.get(name);
        return field == null
                        || time.kind() == TypeKind.TIMESTAMPTZ
                        || (time.kind() == TypeKind.TIME && field.isDateBased())
                ? null
                : Coercions.onValues(
                        "extract " + field,
                        SqlType.INTEGER,
                        List.of(time),
                        all -> local(all[0]).get(field));
    }

    /** It counts the starts of a unit that lie between two times. */
    private static @Nullable Operand difference(ChronoUnit unit, Operand from, Operand to) {
        if (from.kind() != TypeKind.DATE && from.kind() != TypeKind.TIMESTAMP) {
            return null;
        }
        Coercions.requireModelled(from);
        return Coercions.onValues(
                "datediff " + unit,
                SqlType.BIGINT,
                List.of(from, to),
                all -> unit.between(truncated(local(all[0]), unit), truncated(local(all[1]), unit)));
    }

    /** The result has the type of the first argument. */
    private static Operand moved(String name, List<Operand> arguments, Function<Object[], LocalDateTime> body) {
        SqlType type = H2Types.bare(arguments.get(0).type());
        return Coercions.onValues(name, type, arguments, all -> {
            try {
                LocalDateTime result = body.apply(all);
                return TimeValues.convert(type.kind(), type.kind() == TypeKind.DATE ? result.toLocalDate() : result);
            } catch (DateTimeException e) {
                throw new EvaluationException(type + " out of range");
            }
        });
    }

    private static LocalDateTime truncated(LocalDateTime time, ChronoUnit unit) {
        return switch (unit) {
            case YEARS -> time.toLocalDate().withDayOfYear(1).atStartOfDay();
            case MONTHS -> time.toLocalDate().withDayOfMonth(1).atStartOfDay();
            default -> time.truncatedTo(unit);
        };
    }

    private static LocalDateTime local(Object time) {
        if (time instanceof LocalTime clock) {
            return clock.atDate(LocalDate.EPOCH);
        }
        return time instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) time;
    }
}
