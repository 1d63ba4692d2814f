package io.rowcast.internal.result;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import it.unimi.dsi.fastutil.io.FastByteArrayInputStream;
import it.unimi.dsi.fastutil.io.FastByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Between byte arrays and the streams that codecs take. */
public final class Bytes {

    private Bytes() {}

    public static byte[] of(Writing contents) {
        FastByteArrayOutputStream bytes = new FastByteArrayOutputStream(64);
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            contents.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Arrays.copyOf(bytes.array, bytes.length);
    }

    /**
     * Reads what a store has kept.
     *
     * @throws RowcastException with {@code DAMAGED_STATE} if it is not what was written
     */
    public static <T> T read(byte[] bytes, Reading<T> reading) {
        try (DataInputStream in = new DataInputStream(new FastByteArrayInputStream(bytes))) {
            return reading.read(in);
        } catch (RowcastException refusal) {
            throw refusal;
        } catch (IOException | RuntimeException e) {
            // Its message may quote a value.
            throw ErrorCode.DAMAGED_STATE.exception(
                    "stored bytes cannot be read (" + e.getClass().getSimpleName() + ")");
        }
    }

    /** Refuses what a later release has written. */
    public static void requireVersion(DataInput in, int known) throws IOException {
        int version = in.readUnsignedByte();
        if (version != known) {
            throw ErrorCode.DAMAGED_STATE.exception("stored bytes are in format " + version
                    + ", but this release of Rowcast reads only format " + known);
        }
    }

    /** Writes something. */
    @FunctionalInterface
    public interface Writing {
        void write(DataOutput out) throws IOException;
    }

    /** Reads something. */
    @FunctionalInterface
    public interface Reading<T> {
        T read(DataInputStream in) throws IOException;
    }
}
