package io.rowcast.spring.internal.operations;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.DurableSubscriptions;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** A parked change as the endpoint shows it. Its key is a row's value too. */
public record ParkedView(
        String change,
        Change.Kind kind,
        String parkedAt,
        @Nullable String failure,
        @Nullable Map<String, @Nullable String> key,
        @Nullable Map<String, @Nullable String> row) {

    static ParkedView of(DurableSubscriptions.Parked parked, boolean showsValues) {
        Change<Row> change = parked.change();
        return new ParkedView(
                change.id(),
                change.kind(),
                parked.parkedAt().toString(),
                parked.failure(),
                showsValues ? cells(change.key()) : null,
                showsValues ? cells(change.row()) : null);
    }

    static @Nullable String text(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return value == null ? null : ObjectUtils.nullSafeToString(value);
    }

    private static @Nullable Map<String, @Nullable String> cells(@Nullable Row row) {
        if (row == null) {
            return null;
        }
        Map<String, @Nullable String> cells = new LinkedHashMap<>();
        for (int i = 0; i < row.columns().size(); i++) {
            cells.put(row.columns().get(i), text(row.get(i)));
        }
        return cells;
    }
}
