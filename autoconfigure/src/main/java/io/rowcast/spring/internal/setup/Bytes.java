package io.rowcast.spring.internal.setup;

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

/** Writes values to byte arrays and reads them again. Texts and byte strings may have any length. */
public final class Bytes {

    private static final int ABSENT = -1;

    private Bytes() {}

    public static byte[] of(Writing contents) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            contents.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Throws an {@link UncheckedIOException} if they end too soon. */
    public static <T> T read(byte[] bytes, Reading<T> contents) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return contents.read(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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

    public static @Nullable String readTextOrNull(DataInput in) throws IOException {
        int length = in.readInt();
        return length == ABSENT ? null : new String(readBytes(in, length), StandardCharsets.UTF_8);
    }

    private static byte[] readBytes(DataInput in, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    public interface Writing {
        void write(DataOutputStream out) throws IOException;
    }

    public interface Reading<T> {
        T read(DataInputStream in) throws IOException;
    }
}
