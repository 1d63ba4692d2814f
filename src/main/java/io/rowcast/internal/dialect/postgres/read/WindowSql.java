package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.type.SqlType;
import org.jspecify.annotations.Nullable;

/** Windows in PostgreSQL's SQL, which has neither TUMBLE nor HOP. */
final class WindowSql {

    private WindowSql() {}

    static String of(String time, @Nullable SqlType type, Windows windows) {
        throw new UnsupportedOperationException();
    }
}
