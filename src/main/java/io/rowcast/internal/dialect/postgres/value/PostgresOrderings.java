package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.dialect.common.ValueOrdering;
import io.rowcast.internal.type.CodePointOrdering;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.WordOrdering;
import java.util.Optional;
import java.util.UUID;

/** How each type compares. Text, also inside arrays and jsonb, goes by code point; the caller minds the collation. */
public final class PostgresOrderings {

    private PostgresOrderings() {}

    /** The type's ordering; empty if it has none, as for json. */
    public static Optional<Ordering> of(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, ENUM, DATE, TIME, TIMESTAMP, TIMESTAMPTZ ->
                Optional.of(new WordOrdering(type));
            case NUMERIC -> Optional.of(ValueOrdering.NUMERIC);
            case UUID -> Optional.of(ValueOrdering.UUID);
            case INTERVAL -> Optional.of(ScalarOrdering.INTERVAL);
            case BYTEA -> Optional.of(ValueOrdering.BYTEA);
            case CHAR -> Optional.of(ScalarOrdering.PADDED_TEXT);
            case TEXT, VARCHAR -> Optional.of(CodePointOrdering.INSTANCE);
            case JSONB -> Optional.of(JsonbOrdering.INSTANCE);
            case ARRAY -> of(type.elementType()).map(ArrayOrdering::new);
            case JSON, OTHER, UNKNOWN, PATTERN, ANY -> Optional.empty();
        };
    }
}
