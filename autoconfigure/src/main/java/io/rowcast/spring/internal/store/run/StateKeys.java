package io.rowcast.spring.internal.store.run;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A shard's key is a state's name in UTF-8, a zero byte, and the key within that state. */
public final class StateKeys {

    private StateKeys() {}

    public static byte[] name(String state) {
        if (state.indexOf(0) >= 0) {
            throw new IllegalArgumentException("The name of a state cannot hold a zero character");
        }
        return state.getBytes(StandardCharsets.UTF_8);
    }

    public static int shard(byte[] name, int shards) {
        CRC32C crc = new CRC32C();
        crc.update(name);
        return (int) (crc.getValue() % shards);
    }

    public static byte[] join(byte[] name, byte[] key) {
        byte[] joined = Arrays.copyOf(name, name.length + 1 + key.length);
        System.arraycopy(key, 0, joined, name.length + 1, key.length);
        return joined;
    }

    /** Hands over the entries of a whole shard, state by state. */
    public static void split(RunMerge shard, BiConsumer<String, Iterator<Map.Entry<byte[], byte[]>>> states) {
        RunReader first = shard.next();
        while (first != null) {
            int end = 0;
            while (first.key[end] != 0) {
                end++;
            }
            Entries entries = new Entries(shard, first, Arrays.copyOf(first.key, end + 1));
            states.accept(new String(first.key, 0, end, StandardCharsets.UTF_8), entries);
            first = entries.skipRest();
        }
    }

    private static final class Entries implements Iterator<Map.Entry<byte[], byte[]>> {

        private final RunMerge shard;
        private final byte[] prefix;
        private @Nullable RunReader reader;
        private @Nullable RuntimeException failure;
        private boolean taken;
        private boolean over;

        Entries(RunMerge shard, RunReader first, byte[] prefix) {
            this.shard = shard;
            this.reader = first;
            this.prefix = prefix;
        }

        @Override
        public boolean hasNext() {
            if (taken) {
                reader = guarded(shard::next);
                taken = false;
                over = reader == null || !Run.startsWith(reader.key, prefix);
            }
            return !over;
        }

        @Override
        public Map.Entry<byte[], byte[]> next() {
            if (!hasNext() || reader == null) {
                throw new NoSuchElementException();
            }
            taken = true;
            return Map.entry(Arrays.copyOfRange(reader.key, prefix.length, reader.key.length), guarded(reader::value));
        }

        @Nullable
        RunReader skipRest() {
            while (hasNext()) {
                taken = true;
            }
            return reader;
        }

        /** A caller that catches a failure must not be able to go on past what could not be read. */
        private <T extends @Nullable Object> T guarded(Supplier<T> read) {
            if (failure != null) {
                throw failure;
            }
            try {
                return read.get();
            } catch (RuntimeException e) {
                failure = e;
                throw e;
            }
        }
    }
}
