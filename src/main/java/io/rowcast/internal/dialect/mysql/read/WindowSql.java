package io.rowcast.internal.dialect.mysql.read;

import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The windows of {@link Windows#holding} in MySQL's SQL, counted in seconds or months from 1970. */
final class WindowSql {

    private static final String EPOCH = "timestamp '1970-01-01 00:00:00'";

    private WindowSql() {}

    /** @param type null if only the database knows it */
    static ReadRules.InlineWindows of(String time, @Nullable SqlType type, Windows windows, ZoneId session) {
        boolean inUtc =
                session.normalized().equals(ZoneOffset.UTC) && windows.alignment(true) == Windows.Alignment.PLAIN;
        if (!inUtc && (type == null || type.kind() == TypeKind.TIMESTAMPTZ)) {
            throw ErrorCode.INVALID_SQL.exception(
                    "on MySQL, a TUMBLE or HOP over a timestamp column, or in a query that is read"
                            + " again, needs the session and the windows to be in UTC");
        }
        // Both are NULL for the zero date.
        String position = windows.inMonths()
                ? "((nullif(month(%1$s), 0) - 1) + 12 * (cast(year(%1$s) as signed) - 1970))".formatted(time)
                : "(to_seconds(%s) - to_seconds(%s))".formatted(time, EPOCH);
        boolean overlaps = windows.overlap() > 1;
        String first = "%1$s - (%1$s %% %2$d + %2$d) %% %2$d".formatted(position, windows.hop())
                + (overlaps ? " - rowcast_steps.n * " + windows.hop() : "");
        String last = first + " + " + windows.size();
        String steps = "cross join json_table('%s', '$[*]' columns (n int path '$')) as rowcast_steps"
                .formatted(LongStream.range(0, windows.overlap()).boxed().toList());
        return new ReadRules.InlineWindows(
                overlaps ? steps : "", at(first, windows), at(last, windows), position + " < " + last);
    }

    private static String at(String position, Windows windows) {
        return "(" + EPOCH + " + interval (" + position + (windows.inMonths() ? ") month)" : ") second)");
    }
}
