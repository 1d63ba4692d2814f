package io.rowcast.spring.internal.jpa;

import io.rowcast.Row;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.mapping.RowTypes;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.hibernate.Hibernate;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.type.descriptor.WrapperOptions;
import org.jspecify.annotations.Nullable;

/** Reads one cell with Hibernate's own extractor, to which it poses as a result set. One thread at a time. */
final class CellReader implements RowMapper {

    private final int position;
    private final JdbcMapping mapping;
    private final WrapperOptions options;
    private final Driver driver;
    private final ResultSet resultSet = JdbcStub.of(ResultSet.class, this::answer);
    private @Nullable Object current;

    CellReader(int position, JdbcMapping mapping, WrapperOptions options, String attribute) {
        this.driver = Driver.of(options.getDialect());
        if ((mapping.getJdbcType().isLob() && !driver.holdsLobs())
                || mapping.getJdbcType().isXml()) {
            throw RowTypes.mismatch("attribute '" + attribute + "' is a @Lob or XML, which only a connection can read."
                    + " Map it as text or bytea, or take a record without it");
        }
        this.position = position;
        this.mapping = mapping;
        this.options = options;
    }

    @Override
    public @Nullable Object map(Row row) {
        // A converter also sees NULL, and may turn it into a value.
        return mapping.convertToDomainValue(unconverted(row));
    }

    @Nullable
    Object unconverted(Row row) {
        current = row.get(position);
        try {
            return mapping.getJdbcValueExtractor().extract(resultSet, position + 1, options);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        } finally {
            current = null;
        }
    }

    private @Nullable Object answer(String method, @Nullable Object[] arguments) throws SQLException {
        Object cell = current;
        return switch (method) {
            case "wasNull" -> cell == null;
            case "getBoolean" -> cell instanceof Number number ? driver.isTrue(number) : Boolean.TRUE.equals(cell);
            case "getByte" -> whole(cell).byteValueExact();
            case "getShort" -> whole(cell).shortValueExact();
            case "getInt" -> whole(cell).intValueExact();
            case "getLong" -> whole(cell).longValueExact();
            case "getFloat" -> number(cell).floatValue();
            case "getDouble" ->
                cell instanceof Float real ? driver.widened(real) : number(cell).doubleValue();
            default -> cell == null ? null : object(method, cell, arguments);
        };
    }

    private Object object(String method, Object cell, @Nullable Object[] arguments) throws SQLException {
        return switch (method) {
            case "getString", "getNString" -> text(cell);
            case "getCharacterStream" -> new StringReader(text(cell));
            case "getBigDecimal" -> decimal(cell);
            case "getBytes" -> bytes(cell);
            case "getBinaryStream" -> new ByteArrayInputStream(bytes(cell));
            case "getBlob" -> Hibernate.getLobHelper().createBlob(bytes(cell));
            case "getClob" -> Hibernate.getLobHelper().createClob(text(cell));
            case "getNClob" -> Hibernate.getLobHelper().createNClob(text(cell));
            case "getDate", "getTime", "getTimestamp" -> driver.time(method, cell, DriverValues.calendar(arguments));
            case "getObject", "getArray" ->
                arguments[arguments.length - 1] instanceof Class<?> type
                        ? driver.received(cell, type, DriverValues.calendar(arguments))
                        : DriverValues.received(cell, DriverValues.calendar(arguments));
            default -> throw JdbcStub.unsupported(method);
        };
    }

    private static byte[] bytes(Object cell) {
        return cell instanceof byte[] bytes ? bytes.clone() : text(cell).getBytes(StandardCharsets.UTF_8);
    }

    private static String text(Object cell) {
        return cell instanceof BigDecimal decimal ? decimal.toPlainString() : cell.toString();
    }

    private static Number number(@Nullable Object cell) {
        if (cell == null) {
            return 0;
        }
        return cell instanceof Number number ? number : decimal(cell);
    }

    private static BigDecimal decimal(Object cell) {
        return cell instanceof BigDecimal decimal
                ? decimal
                : new BigDecimal(cell.toString().strip());
    }

    /** There may be a fraction, as in the {@code extract(second from ...)} that Hibernate reads as an integer. */
    private BigInteger whole(@Nullable Object cell) {
        Number number = number(cell);
        return number instanceof Long || number instanceof Integer || number instanceof Short
                ? BigInteger.valueOf(number.longValue())
                : decimal(number).setScale(0, driver.rounding()).toBigInteger();
    }
}
