package io.rowcast.internal.retain;

import io.rowcast.internal.type.SqlArray;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** About how much heap retained state takes, in bytes. They depend only on values, so a restart finds the same. */
public final class Weights {
    /** A pointer in a list or a set that has room to grow. */
    static final long POINTER = 12;
    /** An entry of a linked hash map, with a small key. */
    static final long ENTRY = 96;

    private static final long ARRAY = 16;
    private static final long BOX = 24;
    private static final long TEXT = 48;
    private static final long LOCAL_DATE_TIME = 72;
    /** A store's wrapper of a row, and its slot. */
    private static final long HELD = 48;

    private Weights() {}

    /** A row that a store holds. */
    public static long ofRow(@Nullable Object[] row) {
        return HELD + ofCells(row);
    }

    /** A row whose cells are other rows'. */
    static long ofPointers(int width) {
        return ARRAY + (long) Integer.BYTES * width;
    }

    static long ofCells(@Nullable Object[] row) {
        long bytes = ofPointers(row.length);
        for (Object cell : row) {
            bytes += ofCell(cell);
        }
        return bytes;
    }

    static long ofCell(@Nullable Object cell) {
        if (cell == null || cell instanceof Boolean) {
            return 0;
        }
        if (cell instanceof String text) {
            return TEXT + encodedLength(text);
        }
        if (cell instanceof BigDecimal number) {
            return TEXT + number.precision();
        }
        if (cell instanceof byte[] bytes) {
            return ARRAY + bytes.length;
        }
        if (cell instanceof SqlArray array) {
            return BOX + ofCells(array.toArray());
        }
        return cell instanceof LocalDateTime ? LOCAL_DATE_TIME : BOX;
    }

    /** In UTF-8, as a checkpoint has it. Beyond Latin-1 a character takes more than a byte of heap too. */
    private static long encodedLength(String text) {
        long bytes = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                bytes += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
            }
        }
        return bytes;
    }
}
