package io.rowcast.internal.retain;

import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenCustomHashSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Rows by some of their values. Adding and removing one takes constant time, however many share them. */
final class Buckets {
    private static final int MAX_LISTED = 8;

    private final Form form;
    private final Map<Object, Collection<@Nullable Object[]>> byValues = new LinkedHashMap<>();
    private long rows;

    Buckets(Form form) {
        this.form = form;
    }

    /** Not to be changed, nor kept past the next change. */
    Collection<@Nullable Object[]> get(Object values) {
        return byValues.getOrDefault(values, List.of());
    }

    void forEach(BiConsumer<Object, Collection<@Nullable Object[]>> action) {
        byValues.forEach(action);
    }

    long bytes() {
        return Weights.ENTRY * byValues.size() + 2 * Weights.POINTER * rows;
    }

    void add(Object values, @Nullable Object[] row) {
        rows++;
        Collection<@Nullable Object[]> bucket = byValues.get(values);
        if (bucket == null) {
            bucket = new ArrayList<>(1);
            byValues.put(values, bucket);
        } else if (bucket.size() == MAX_LISTED && bucket instanceof ArrayList) {
            bucket = new ObjectLinkedOpenCustomHashSet<>(bucket, form);
            byValues.put(values, bucket);
        }
        bucket.add(row);
    }

    /** Takes out the row that has this one's key. */
    void remove(Object values, @Nullable Object[] row) {
        rows--;
        Collection<@Nullable Object[]> bucket = Objects.requireNonNull(byValues.get(values));
        if (bucket.size() == 1) {
            byValues.remove(values);
        } else if (bucket instanceof ArrayList<@Nullable Object[]> listed) {
            int at = 0;
            while (!form.equals(listed.get(at), row)) {
                at++;
            }
            listed.remove(at);
        } else {
            bucket.remove(row);
        }
    }
}
