package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.database.Failures;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Checksums rows and wraps payloads, as docs/stored-formats.md describes. A checksum covers the store's secret and the row's other
 * columns, so a payload is good only in the row that it was made for.
 */
final class Seals {

    private static final int VERSION = 1;
    private static final int DEFLATED = 1;
    private static final int LAST = 2;
    private static final int HEADER = 2;
    private static final int SMALLEST_DEFLATED = 1024;

    private final byte[] secret;

    Seals(byte[] secret) {
        this.secret = secret;
    }

    /** Of numbers, texts and nulls. */
    long checksum(@Nullable Object... columns) {
        return digest(columns).getValue();
    }

    /** @param last whether no further part follows */
    byte[] seal(byte[] plain, int length, boolean last, @Nullable Object... columns) {
        byte[] sealed = new byte[HEADER + length + Integer.BYTES];
        int deflated = length < SMALLEST_DEFLATED ? -1 : deflate(plain, length, sealed);
        if (deflated < 0) {
            System.arraycopy(plain, 0, sealed, HEADER, length);
        } else {
            sealed = Arrays.copyOf(sealed, HEADER + deflated + Integer.BYTES);
        }
        sealed[0] = VERSION;
        sealed[1] = (byte) ((deflated < 0 ? 0 : DEFLATED) | (last ? LAST : 0));
        ByteBuffer.wrap(sealed).putInt(sealed.length - Integer.BYTES, trailer(sealed, length, columns));
        return sealed;
    }

    /** @param row names the row in a message */
    byte[] open(byte[] sealed, int length, Supplier<String> row, @Nullable Object... columns) {
        int end = sealed.length - Integer.BYTES;
        if (end < HEADER || ByteBuffer.wrap(sealed).getInt(end) != trailer(sealed, length, columns)) {
            throw Failures.damaged(row.get() + " does not match its checksum");
        }
        if (sealed[0] != VERSION) {
            throw Failures.newer(row.get(), Byte.toUnsignedInt(sealed[0]), VERSION);
        }
        if ((sealed[1] & DEFLATED) == 0) {
            return Arrays.copyOfRange(sealed, HEADER, end);
        }
        Inflater inflater = new Inflater(true);
        try {
            inflater.setInput(sealed, HEADER, end - HEADER);
            byte[] plain = new byte[length];
            if (inflater.inflate(plain) != length) {
                throw new DataFormatException();
            }
            return plain;
        } catch (DataFormatException e) {
            throw Failures.damaged(row.get() + " cannot be decompressed");
        } finally {
            inflater.end();
        }
    }

    static boolean isLast(byte[] sealed) {
        return (sealed[1] & LAST) != 0;
    }

    /** Returns the new length, or -1 if it is no shorter. */
    private static int deflate(byte[] plain, int length, byte[] sealed) {
        Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
        try {
            deflater.setInput(plain, 0, length);
            deflater.finish();
            int written = 0;
            while (!deflater.finished() && written < length) {
                written += deflater.deflate(sealed, HEADER + written, length - written);
            }
            return written < length ? written : -1;
        } finally {
            deflater.end();
        }
    }

    private int trailer(byte[] sealed, int length, @Nullable Object[] columns) {
        CRC32C crc = digest(columns);
        add(crc, length);
        crc.update(sealed, 0, sealed.length - Integer.BYTES);
        return (int) crc.getValue();
    }

    private CRC32C digest(@Nullable Object[] columns) {
        CRC32C crc = new CRC32C();
        crc.update(secret);
        for (Object column : columns) {
            if (column instanceof String text) {
                byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
                add(crc, bytes.length);
                crc.update(bytes);
            } else {
                add(crc, column == null ? -1 : ((Number) column).longValue());
            }
        }
        return crc;
    }

    private static void add(CRC32C crc, long number) {
        crc.update(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }
}
