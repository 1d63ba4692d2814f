package io.rowcast.spring.internal.source.triggers;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values that H2 gives a trigger, as bytes. Change tables keep these across releases, so only add to the tags. */
final class H2Cells {

    private static final int NULL = 0;
    private static final int BYTES = 1;
    private static final int ARRAY = 2;
    private static final int FIRST_PRINTED = 3;

    /** Each is written as it prints. So is a value of any other class, which is read as a string. */
    private static final List<Printed> PRINTED = List.of(
            new Printed(String.class, text -> text),
            new Printed(Boolean.class, Boolean::valueOf),
            new Printed(Byte.class, Byte::valueOf),
            new Printed(Short.class, Short::valueOf),
            new Printed(Integer.class, Integer::valueOf),
            new Printed(Long.class, Long::valueOf),
            new Printed(BigDecimal.class, BigDecimal::new),
            new Printed(Float.class, Float::valueOf),
            new Printed(Double.class, Double::valueOf),
            new Printed(UUID.class, UUID::fromString),
            new Printed(LocalDate.class, LocalDate::parse),
            new Printed(LocalTime.class, LocalTime::parse),
            new Printed(OffsetTime.class, OffsetTime::parse),
            new Printed(LocalDateTime.class, LocalDateTime::parse),
            new Printed(OffsetDateTime.class, OffsetDateTime::parse));

    private H2Cells() {}

    /** @param key the places of the primary key's cells. One past the end is of a table that has been altered */
    static RowImages.Written write(@Nullable Object[] row, int[] key) throws SQLException {
        byte[] image = bytes(Arrays.asList(row));
        List<@Nullable Object> keyCells = new ArrayList<>();
        for (int place : key) {
            keyCells.add(place < row.length ? row[place] : null);
        }
        return new RowImages.Written(key.length == 0 ? image : bytes(keyCells), image);
    }

    static @Nullable Object[] read(byte[] image) {
        try {
            return readAll(new DataInputStream(new ByteArrayInputStream(image)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As a trigger would get it. JDBC's own dates and times pass through the JVM's time zone. */
    static @Nullable Object cell(ResultSet row, int column) throws SQLException {
        return switch (row.getMetaData().getColumnType(column)) {
            case Types.DATE -> row.getObject(column, LocalDate.class);
            case Types.TIME -> row.getObject(column, LocalTime.class);
            case Types.TIMESTAMP -> row.getObject(column, LocalDateTime.class);
            default -> row.getObject(column);
        };
    }

    private static byte[] bytes(List<@Nullable Object> cells) throws SQLException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            writeAll(new DataOutputStream(bytes), cells);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void writeAll(DataOutputStream out, List<@Nullable Object> cells) throws IOException, SQLException {
        out.writeInt(cells.size());
        for (Object cell : cells) {
            writeOne(out, cell);
        }
    }

    private static void writeOne(DataOutputStream out, @Nullable Object cell) throws IOException, SQLException {
        if (cell == null) {
            out.writeByte(NULL);
        } else if (cell instanceof byte[] bytes) {
            out.writeByte(BYTES);
            out.writeInt(bytes.length);
            out.write(bytes);
        } else if (cell instanceof Blob blob) {
            writeOne(out, blob.getBytes(1, Math.toIntExact(blob.length())));
        } else if (cell instanceof Clob clob) {
            writeOne(out, clob.getSubString(1, Math.toIntExact(clob.length())));
        } else if (cell instanceof Array array) {
            writeOne(out, elements(array).toArray());
        } else if (cell instanceof Object[] elements) {
            out.writeByte(ARRAY);
            writeAll(out, Arrays.asList(elements));
        } else {
            int kind = PRINTED.size() - 1;
            while (kind > 0 && !PRINTED.get(kind).type().isInstance(cell)) {
                kind--;
            }
            // As chars, because H2's strings need not be valid Unicode.
            String text = cell.toString();
            ByteBuffer chars = ByteBuffer.allocate(text.length() * Character.BYTES);
            chars.asCharBuffer().put(text);
            out.writeByte(FIRST_PRINTED + kind);
            out.writeInt(chars.capacity());
            out.write(chars.array());
        }
    }

    private static List<@Nullable Object> elements(Array array) throws SQLException {
        List<@Nullable Object> elements = new ArrayList<>();
        try (ResultSet rows = array.getResultSet()) {
            while (rows.next()) {
                elements.add(cell(rows, 2));
            }
        }
        return elements;
    }

    private static @Nullable Object[] readAll(DataInputStream in) throws IOException {
        @Nullable Object[] cells = new Object[in.readInt()];
        for (int i = 0; i < cells.length; i++) {
            int tag = in.readByte();
            cells[i] = switch (tag) {
                case NULL -> null;
                case BYTES -> in.readNBytes(in.readInt());
                case ARRAY -> readAll(in);
                default ->
                    PRINTED.get(tag - FIRST_PRINTED)
                            .parser()
                            .apply(ByteBuffer.wrap(in.readNBytes(in.readInt()))
                                    .asCharBuffer()
                                    .toString());
            };
        }
        return cells;
    }

    private record Printed(Class<?> type, Function<String, Object> parser) {}
}
