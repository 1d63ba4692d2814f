package io.rowcast.spring.internal.post;

import io.rowcast.RowcastException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Values that one instance writes and another reads in the same order. One thread at a time. */
public final class Letter {

    private static final int ABSENT = -1;

    private ByteBuffer buffer;

    /** To be written. */
    public Letter() {
        this.buffer = ByteBuffer.allocate(64);
    }

    /** To be read. */
    public Letter(byte[] contents) {
        this.buffer = ByteBuffer.wrap(contents);
    }

    /** A request, which begins with the name of what it asks for. */
    public static Letter asking(Enum<?> subject) {
        return new Letter().put(subject.name());
    }

    public Letter put(long number) {
        room(Long.BYTES).putLong(number);
        return this;
    }

    public Letter put(boolean flag) {
        room(1).put((byte) (flag ? 1 : 0));
        return this;
    }

    public Letter put(@Nullable String text) {
        if (text == null) {
            room(Integer.BYTES).putInt(ABSENT);
            return this;
        }
        return put(text.getBytes(StandardCharsets.UTF_8));
    }

    public Letter put(byte[] bytes) {
        room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
        return this;
    }

    public long number() {
        return buffer.getLong();
    }

    public boolean flag() {
        return buffer.get() != 0;
    }

    public String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    public @Nullable String textOrNull() {
        int length = buffer.getInt();
        return length == ABSENT ? null : new String(take(length), StandardCharsets.UTF_8);
    }

    public byte[] bytes() {
        return take(buffer.getInt());
    }

    /** Refuses what only a later release knows. */
    public <E extends Enum<E>> E subject(Class<E> type) {
        String name = text();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException e) {
            throw new RowcastException("UNSUPPORTED", "another instance runs a release that lacks " + name, e);
        }
    }

    public boolean hasMore() {
        return buffer.hasRemaining();
    }

    /** Of what has been written. */
    public int size() {
        return buffer.position();
    }

    /** What has been written. */
    public byte[] toBytes() {
        byte[] written = new byte[size()];
        buffer.get(0, written);
        return written;
    }

    private byte[] take(int length) {
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return bytes;
    }

    private ByteBuffer room(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = ByteBuffer.allocate(2 * buffer.position() + bytes).put(buffer.flip());
        }
        return buffer;
    }
}
