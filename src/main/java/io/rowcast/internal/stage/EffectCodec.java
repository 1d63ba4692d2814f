package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.Interval;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.type.Cells;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import io.rowcast.internal.vm.Doubt;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Effects as bytes, for the spill file. Nothing outlives the process, so the format has no version. */
public final class EffectCodec {

    private static final List<Change.Kind> KINDS = List.of(Change.Kind.values());

    /** A cell's tag is the position of its class here. */
    private static final List<Codec<?>> CODECS = List.of(
            word(Integer.class, SqlType.INTEGER),
            word(Long.class, SqlType.BIGINT),
            new Codec<>(String.class, EffectCodec::writeText, EffectCodec::readText),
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
            new Codec<>(byte[].class, EffectCodec::writeBytes, EffectCodec::readBytes),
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
            new Codec<>(Object[].class, EffectCodec::writeCells, EffectCodec::readCells),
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

    /** In place of a kind. */
    private static final int TRANSITION = -1;

    private EffectCodec() {}

    static byte[] encode(Effect effect) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            write(out, effect);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static Effect decode(ResultShape shape, byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return read(in, shape);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void writeNet(DataOutput out, Net net) throws IOException {
        out.writeInt(net.size());
        for (int i = 0; i < net.size(); i++) {
            write(out, net.get(i));
        }
    }

    public static Net readNet(DataInput in, ResultShape shape) throws IOException {
        List<Effect> effects = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            effects.add(read(in, shape));
        }
        return Net.of(shape, effects);
    }

    private static void write(DataOutput out, Effect effect) throws IOException {
        if (effect instanceof Transition transition) {
            out.writeByte(TRANSITION);
            write(out, transition.before());
            write(out, transition.after());
        } else {
            out.writeByte(KINDS.indexOf(effect.kind));
            writeCell(out, effect.row == null ? null : effect.row.cells());
            writeCell(out, effect.previous == null ? null : effect.previous.cells());
        }
        writeCell(out, effect.doubt);
    }

    private static Effect read(DataInput in, ResultShape shape) throws IOException {
        int kind = in.readByte();
        if (kind == TRANSITION) {
            return new Transition(read(in, shape), read(in, shape), (Doubt) Objects.requireNonNull(readCell(in)));
        }
        return new Effect(
                shape, KINDS.get(kind), (Object[]) readCell(in), (Object[]) readCell(in), (Doubt) readCell(in));
    }

    private static void writeCell(DataOutput out, @Nullable Object cell) throws IOException {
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

    private static @Nullable Object readCell(DataInput in) throws IOException {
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
