package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.postgres.value.TimeField;
import io.rowcast.internal.dialect.postgres.value.ZoneNames;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** The operators and functions of dates, times, timestamps and intervals. */
public final class TemporalFunctions {

    private TemporalFunctions() {}

    public static void addTo(FunctionTable table, DatabaseSchema schema) {
        Intervals.addTo(table);
        TimeArithmetic.addTo(table, schema.timeZone());
        TimeConstructors.addTo(table, schema.timeZone());
        new TimeTruncation(schema.majorVersion()).addTo(table, schema.timeZone());
        TimeExtraction.addTo(table, schema.timeZone(), schema.majorVersion());
        TimestampPattern.addTo(table, schema.timeZone());
    }

    /** The zone whose clock a timestamp type follows: a zoneless one behaves like UTC. */
    static ZoneId clock(SqlType type, ZoneId sessionZone) {
        return type.kind() == TypeKind.TIMESTAMPTZ ? sessionZone : ZoneOffset.UTC;
    }

    static ZoneId zone(Object name) {
        return ZoneNames.named((String) name)
                .orElseThrow(
                        () -> FunctionTable.notReproducedFor("this time zone; use UTC or a name like Europe/Paris"));
    }

    static TimeField field(Object name, SqlType type) {
        return TimeField.named((String) name).orElseThrow(() -> unsupportedUnit(type));
    }

    static EvaluationException unsupportedUnit(SqlType type) {
        return new EvaluationException("unit not supported for type " + type);
    }
}
