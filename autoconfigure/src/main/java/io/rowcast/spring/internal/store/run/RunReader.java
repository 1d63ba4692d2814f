package io.rowcast.spring.internal.store.run;

import io.rowcast.spring.internal.store.database.Failures;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Steps through the operations of a run. It holds one chunk and one key; a value is read only if it is asked for. */
public final class RunReader {

    private final Iterator<byte[]> chunks;
    private byte[] chunk = {};
    private int at;
    private int unreadValue;

    /** Higher for a later run. */
    final int age;

    int operation;
    public byte[] key = {};

    public RunReader(int age, Iterator<byte[]> chunks) {
        this.age = age;
        this.chunks = chunks;
    }

    /** False at the end. */
    boolean next() {
        take(null, 0, unreadValue);
        if (!fill()) {
            return false;
        }
        operation = number();
        int shared = number();
        int rest = number();
        key = Arrays.copyOf(key, shared + rest);
        take(key, shared, rest);
        unreadValue = operation == Run.PUT ? number() : 0;
        return true;
    }

    /** At most once for each put. */
    public byte[] value() {
        byte[] value = new byte[unreadValue];
        take(value, 0, unreadValue);
        unreadValue = 0;
        return value;
    }

    private int number() {
        int number = 0;
        for (int shift = 0; ; shift += 7) {
            require();
            byte next = chunk[at++];
            number |= (next & 0x7F) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }

    private void take(byte @Nullable [] target, int offset, int length) {
        int done = 0;
        while (done < length) {
            require();
            int count = Math.min(length - done, chunk.length - at);
            if (target != null) {
                System.arraycopy(chunk, at, target, offset + done, count);
            }
            at += count;
            done += count;
        }
    }

    private void require() {
        if (!fill()) {
            throw Failures.damaged("a shard's last chunk ends within an entry");
        }
    }

    private boolean fill() {
        while (at == chunk.length) {
            if (!chunks.hasNext()) {
                return false;
            }
            chunk = chunks.next();
            at = 0;
        }
        return true;
    }
}
