package io.rowcast.spring.internal.store.run;

import java.util.Arrays;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a commit has done to one shard and has not written yet, in the order of a run. */
public final class Delta {

    /** Null for a removal. */
    private final NavigableMap<byte[], byte @Nullable []> entries = new TreeMap<>(Arrays::compareUnsigned);

    private final NavigableSet<byte[]> prefixes = new TreeSet<>(Arrays::compareUnsigned);

    public void set(byte[] key, byte @Nullable [] value) {
        entries.put(key, value);
    }

    public void removeAll(byte[] prefix) {
        Iterator<byte[]> keys = entries.tailMap(prefix, true).keySet().iterator();
        while (keys.hasNext() && Run.startsWith(keys.next(), prefix)) {
            keys.remove();
        }
        prefixes.add(prefix);
    }

    public boolean removesPrefix() {
        return !prefixes.isEmpty();
    }

    /** Uses this delta up. */
    public void writeTo(RunWriter run) {
        entries.forEach((key, value) -> {
            while (!prefixes.isEmpty() && Arrays.compareUnsigned(prefixes.first(), key) <= 0) {
                run.add(Run.REMOVE_ALL, Objects.requireNonNull(prefixes.pollFirst()));
            }
            if (value == null) {
                run.add(Run.REMOVE, key);
            } else {
                run.put(key, value);
            }
        });
        prefixes.forEach(prefix -> run.add(Run.REMOVE_ALL, prefix));
        run.finish();
    }
}
