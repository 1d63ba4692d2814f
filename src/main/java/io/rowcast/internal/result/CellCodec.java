package io.rowcast.internal.result;

import io.rowcast.Interval;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import io.rowcast.internal.vm.Doubt;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Cells as bytes. Stores keep these, so the encoding never changes. */
public final class CellCodec {

    /** A cell's tag is the position of its class here, so a new one goes last. */
    private static final List<Codec<?>> CODECS = List.of(
            word(Integer.class, SqlType.INTEGER),
            word(Long.class, SqlType.BIGINT),
            new Codec<>(String.class, CellCodec::writeText, CellCodec::readText),
            new Codec<>(
                    BigDecimal.class,
                    (out, number) -> {
                        writeBytes(out, number.unscaledValue().toByteArray());
                        out.writeInt(number.scale());
                    },
                    in -> new BigDecimal(new BigInteger(readBytes(in)), in.readInt())),
            word(Boolean.class, SqlType.BOOLEAN),
            word(Instant.class, SqlType.TIMESTAMPTZ),
            word(LocalDateTime.class, SqlType.TIMESTAMP),
            word(LocalDate.class, SqlType.DATE),
            word(LocalTime.class, SqlType.TIME),
            word(Short.class, SqlType.SMALLINT),
            word(Double.class, SqlType.DOUBLE),
            word(Float.class, SqlType.REAL),
            new Codec<>(byte[].class, CellCodec::writeBytes, CellCodec::readBytes),
            new Codec<>(
                    UUID.class,
                    (out, uuid) -> {
                        out.writeLong(uuid.getMostSignificantBits());
                        out.writeLong(uuid.getLeastSignificantBits());
                    },
                    in -> new UUID(in.readLong(), in.readLong())),
            new Codec<>(
                    Interval.class,
                    (out, interval) -> {
                        out.writeInt(interval.months());
                        out.writeInt(interval.days());
                        out.writeLong(interval.microseconds());
                    },
                    in -> new Interval(in.readInt(), in.readInt(), in.readLong())),
            new Codec<>(
                    SqlArray.class,
                    (out, array) -> {
                        writeCells(out, array.toArray());
                        out.writeInt(array.lowerBound());
                    },
                    in -> new SqlArray(Arrays.asList(readCells(in)), in.readInt())),
            new Codec<>(Object[].class, CellCodec::writeCells, CellCodec::readCells),
            new Codec<>(
                    Doubt.Missing.class,
                    (out, doubt) -> out.writeInt(doubt.column()),
                    in -> new Doubt.Missing(in.readInt())),
            new Codec<>(
                    Doubt.Failure.class,
                    (out, doubt) -> writeText(out, doubt.message()),
                    in -> new Doubt.Failure(readText(in))));

    private static final int NULL = -1;
    private static final int MISSING = -2;

    private CellCodec() {}

    public static void writeCell(DataOutput out, @Nullable Object cell) throws IOException {
        if (cell == null || Cells.isMissing(cell)) {
            out.writeByte(cell == null ? NULL : MISSING);
            return;
        }
        for (int tag = 0; tag < CODECS.size(); tag++) {
            if (CODECS.get(tag).type.isInstance(cell)) {
                out.writeByte(tag);
                CODECS.get(tag).write(out, cell);
                return;
            }
        }
        throw new IllegalArgumentException("No cell is a " + cell.getClass().getName());
    }

    public static @Nullable Object readCell(DataInput in) throws IOException {
        int tag = in.readByte();
        if (tag < 0) {
            return tag == NULL ? null : Cells.MISSING;
        }
        return CODECS.get(tag).reader.read(in);
    }

    public static void writeCells(DataOutput out, @Nullable Object[] cells) throws IOException {
        out.writeInt(cells.length);
        for (Object cell : cells) {
            writeCell(out, cell);
        }
    }

    public static @Nullable Object[] readCells(DataInput in) throws IOException {
        @Nullable Object[] cells = new Object[in.readInt()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = readCell(in);
        }
        return cells;
    }

    public static void writeText(DataOutput out, String text) throws IOException {
        writeBytes(out, text.getBytes(StandardCharsets.UTF_8));
    }

    public static String readText(DataInput in) throws IOException {
        return new String(readBytes(in), StandardCharsets.UTF_8);
    }

    private static void writeBytes(DataOutput out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    private static <T> Codec<T> word(Class<T> javaType, SqlType type) {
        return new Codec<>(
                javaType,
                (out, value) -> out.writeLong(Words.of(type, value)),
                in -> javaType.cast(Words.toValue(type, in.readLong())));
    }

    private record Codec<T>(Class<T> type, Writer<T> writer, Reader<T> reader) {
        void write(DataOutput out, Object cell) throws IOException {
            writer.write(out, type.cast(cell));
        }
    }

    private interface Writer<T> {
        void write(DataOutput out, T value) throws IOException;
    }

    private interface Reader<T> {
        T read(DataInput in) throws IOException;
    }
}
