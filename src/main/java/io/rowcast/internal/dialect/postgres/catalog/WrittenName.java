package io.rowcast.internal.dialect.postgres.catalog;

import org.jspecify.annotations.Nullable;

/** The name of a table, type or collation, whose schema may be left to the search path. */
public record WrittenName(@Nullable String schema, String name) {

    /** Whether it can name something built in. */
    public boolean reachesBuiltIns() {
        return schema == null || schema.equals(PostgresNames.BUILT_IN_SCHEMA);
    }

    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
