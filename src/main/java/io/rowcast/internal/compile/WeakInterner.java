package io.rowcast.internal.compile;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;

/** Keeps one value for each key, for as long as something else holds the value. */
final class WeakInterner<K, V> {

    private final Map<K, WeakReference<V>> values = new WeakHashMap<>();

    /** The value that {@code create} makes must hold the key. */
    synchronized V intern(K key, Function<K, V> create) {
        WeakReference<V> reference = values.get(key);
        V value = reference == null ? null : reference.get();
        if (value == null) {
            value = create.apply(key);
            // An entry that is left over would keep its own key, and vanish with it.
            values.remove(key);
            values.put(key, new WeakReference<>(value));
        }
        return value;
    }
}
