package io.rowcast.spring.internal.durable;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.store.database.StoreException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** What the values that this package stores have in common: a version, and texts and byte strings of any length. */
public final class Entries {

    /** The first byte of each key. The engine's keys start otherwise. */
    static final byte OWN = 0;

    private static final int VERSION = 1;
    private static final int ABSENT = -1;

    private Entries() {}

    public static byte[] value(Writing contents) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(VERSION);
            contents.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Refuses with a {@link StoreException} if it is damaged, or a later release's. */
    public static <T> T read(byte[] value, Reading<T> contents) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(value))) {
            int version = in.readUnsignedByte();
            if (version != VERSION) {
                throw new StoreException(
                        StoreException.Kind.UNUSABLE,
                        "The store holds a subscription in format " + version + ", and this release reads format "
                                + VERSION + ". Run the release that wrote it, or a later one",
                        null);
            }
            return contents.read(in);
        } catch (IOException | IllegalArgumentException | NegativeArraySizeException | RowcastException e) {
            throw new StoreException(
                    StoreException.Kind.UNUSABLE,
                    "The store holds a subscription that cannot be read. Restore the store from a backup",
                    e);
        }
    }

    public static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    public static byte[] readBytes(DataInput in) throws IOException {
        return readBytes(in, in.readInt());
    }

    public static void writeText(DataOutput out, @Nullable String text) throws IOException {
        if (text == null) {
            out.writeInt(ABSENT);
        } else {
            writeBytes(out, text.getBytes(StandardCharsets.UTF_8));
        }
    }

    public static String readText(DataInput in) throws IOException {
        return new String(readBytes(in), StandardCharsets.UTF_8);
    }

    static @Nullable String readTextOrNull(DataInput in) throws IOException {
        int length = in.readInt();
        return length == ABSENT ? null : new String(readBytes(in, length), StandardCharsets.UTF_8);
    }

    private static byte[] readBytes(DataInput in, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    public interface Writing {
        void write(DataOutput out) throws IOException;
    }

    public interface Reading<T> {
        T read(DataInput in) throws IOException;
    }
}
