package io.rowcast.internal.result;

import io.rowcast.internal.type.SqlArray;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Hashes keys with a secret. Whoever writes the query or the rows chooses the keys, and could give them all one
 * {@code hashCode}, so that each look-up went through them all.
 */
public final class KeyHash {

    private static final long START = new SecureRandom().nextLong();
    private static final long MASK = new SecureRandom().nextLong();
    private static final long FACTOR = 0x9E3779B97F4A7C15L;

    private KeyHash() {}

    /** Of the first so many cells. */
    public static int of(@Nullable Object[] cells, int count) {
        long hash = START;
        for (int i = 0; i < count; i++) {
            hash = add(hash, cells[i]);
        }
        return (int) (hash >>> Integer.SIZE);
    }

    /** Of the cells at these positions. */
    public static int of(@Nullable Object[] cells, int[] positions) {
        long hash = START;
        for (int position : positions) {
            hash = add(hash, cells[position]);
        }
        return (int) (hash >>> Integer.SIZE);
    }

    private static long add(long hash, @Nullable Object cell) {
        if (cell instanceof String text) {
            return addText(hash, text);
        }
        if (cell instanceof Instant instant) {
            return mix(mix(hash, instant.getEpochSecond()), instant.getNano());
        }
        if (cell instanceof Integer || cell instanceof Long) {
            return mix(hash, ((Number) cell).longValue());
        }
        return cell == null ? mix(hash, MASK) : addRare(hash, cell);
    }

    private static long addRare(long hash, Object cell) {
        if (cell instanceof LocalDateTime time) {
            return mix(
                    mix(hash, time.toLocalDate().toEpochDay()),
                    time.toLocalTime().toNanoOfDay());
        }
        if (cell instanceof LocalDate date) {
            return mix(hash, date.toEpochDay());
        }
        if (cell instanceof UUID id) {
            return mix(mix(hash, id.getMostSignificantBits()), id.getLeastSignificantBits());
        }
        if (cell instanceof BigDecimal number) {
            return mix(addRare(hash, number.unscaledValue().toByteArray()), number.scale());
        }
        if (cell instanceof byte[] bytes) {
            return addText(hash, new String(bytes, StandardCharsets.ISO_8859_1));
        }
        if (cell instanceof ByteBuffer bytes) {
            return addText(
                    hash, StandardCharsets.ISO_8859_1.decode(bytes.duplicate()).toString());
        }
        if (cell instanceof List<?> elements) {
            long all = mix(hash, cell instanceof SqlArray array ? array.lowerBound() : 0);
            for (Object element : elements) {
                all = add(all, element);
            }
            return mix(all, elements.size());
        }
        // What is left prints alike if it is equal.
        return addText(hash, cell.toString());
    }

    private static long addText(long hash, String text) {
        long all = mix(hash, text.length());
        long word = 0;
        for (int i = 0; i < text.length(); i++) {
            word = word << Character.SIZE | text.charAt(i);
            if (i % 4 == 3) {
                all = mix(all, word);
            }
        }
        return mix(all, word);
    }

    /** Both halves of the product, so that no change to a word has an effect that can be foreseen and undone. */
    private static long mix(long hash, long word) {
        long value = hash ^ word;
        return value * FACTOR ^ Math.multiplyHigh(value ^ MASK, FACTOR);
    }
}
