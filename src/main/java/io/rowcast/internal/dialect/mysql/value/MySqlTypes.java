package io.rowcast.internal.dialect.mysql.value;

import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;

/** MySQL's types, each of the smallest kind that holds its values. What a kind does not tell is in the name. */
public final class MySqlTypes {

    public static final int MAX_DIGITS = 65;
    public static final int MAX_SCALE = 30;

    public static final SqlType BIGINT = SqlType.BIGINT;
    public static final SqlType UNSIGNED =
            SqlType.of(TypeKind.NUMERIC, "bigint unsigned").withModifiers(20, 0);
    public static final SqlType DOUBLE = SqlType.of(TypeKind.DOUBLE, "double");
    public static final SqlType FLOAT = SqlType.of(TypeKind.REAL, "float");
    public static final SqlType VARCHAR = SqlType.of(TypeKind.VARCHAR, "varchar");
    public static final SqlType VARBINARY = SqlType.of(TypeKind.BYTEA, "varbinary");
    public static final SqlType DATE = SqlType.DATE;
    public static final SqlType TIME = SqlType.of(TypeKind.TIME, "time");
    public static final SqlType DATETIME = SqlType.of(TypeKind.TIMESTAMP, "datetime");
    public static final SqlType TIMESTAMP = SqlType.of(TypeKind.TIMESTAMPTZ, "timestamp");

    /** In the otherwise unused scale of a date. */
    private static final int NOT_NULL = 1;

    private MySqlTypes() {}

    public static SqlType decimal(int scale) {
        return SqlType.of(TypeKind.NUMERIC, "decimal").withModifiers(MAX_DIGITS, scale);
    }

    /**
     * A type by the name that the server prints for it. One that is not known is held as text.
     *
     * @param sign empty, {@code " unsigned"} or {@code " unsigned zerofill"}
     * @param numbers those in its parentheses
     */
    public static SqlType of(String name, String sign, List<Integer> numbers) {
        boolean signed = sign.isEmpty();
        int first = numbers.isEmpty() ? SqlType.UNSET : numbers.get(0);
        int second = numbers.size() < 2 ? 0 : numbers.get(1);
        return switch (name) {
            case "tinyint" -> SqlType.of(TypeKind.SMALLINT, name + sign);
            case "smallint" -> SqlType.of(signed ? TypeKind.SMALLINT : TypeKind.INTEGER, name + sign);
            case "mediumint" -> SqlType.of(TypeKind.INTEGER, name + sign);
            case "int" -> SqlType.of(signed ? TypeKind.INTEGER : TypeKind.BIGINT, name + sign);
            case "bigint" ->
                signed ? BIGINT : SqlType.of(TypeKind.NUMERIC, name + sign).withModifiers(20, 0);
            case "decimal" -> SqlType.of(TypeKind.NUMERIC, name + sign).withModifiers(first < 1 ? 10 : first, second);
            case "float", "double" -> floating(name.equals("double") || (numbers.size() == 1 && first > 24), numbers);
            case "year" -> SqlType.of(TypeKind.SMALLINT, name);
            case "bit" -> bits(Math.max(1, first));
            case "char" -> SqlType.of(TypeKind.VARCHAR, name).withModifiers(numbers.isEmpty() ? 1 : first, 0);
            case "varchar" -> VARCHAR.withModifiers(first, 0);
            case "tinytext", "text", "mediumtext", "longtext" -> SqlType.of(TypeKind.TEXT, name);
            case "binary" -> SqlType.of(TypeKind.BYTEA, name).withModifiers(numbers.isEmpty() ? 1 : first, 0);
            case "varbinary" -> VARBINARY.withModifiers(first, 0);
            case "tinyblob", "blob", "mediumblob", "longblob" -> SqlType.of(TypeKind.BYTEA, name);
            case "date" -> DATE;
            case "time" -> TIME.withModifiers(Math.max(0, first), 0);
            case "datetime" -> DATETIME.withModifiers(Math.max(0, first), 0);
            case "timestamp" -> TIMESTAMP.withModifiers(Math.max(0, first), 0);
            case "json" -> SqlType.JSON;
            case "uuid" -> SqlType.UUID;
            default -> SqlType.of(TypeKind.OTHER, name);
        };
    }

    /** An {@code enum} or a {@code set}. Both are text, since they compare as that and may hold an empty one. */
    public static SqlType labelled(String name, List<String> labels) {
        return new SqlType(TypeKind.VARCHAR, name, SqlType.UNSET, 0, null, labels, null);
    }

    /** The type of a column that is NOT NULL. For a date that matters: IS NULL then finds the zero date. */
    public static SqlType notNull(SqlType type) {
        return isDate(type) ? type.withModifiers(type.precision(), NOT_NULL) : type;
    }

    public static boolean hasZeroForNull(SqlType type) {
        return isDate(type) && type.scale() == NOT_NULL;
    }

    /** Whether it is a {@code date} or a {@code datetime}. */
    public static boolean isDate(SqlType type) {
        return type.kind() == TypeKind.DATE || type.kind() == TypeKind.TIMESTAMP;
    }

    /** Whether the server computes with it as an integer of 64 bits. */
    public static boolean isWhole(SqlType type) {
        return type.kind().isInteger() || type.name().startsWith("bigint") || isBits(type);
    }

    public static boolean isUnsigned(SqlType type) {
        return type.name().contains("unsigned") || type.name().equals("year") || isBits(type);
    }

    public static boolean isBits(SqlType type) {
        return type.name().equals("bit");
    }

    /** With {@code (M,D)} it keeps those, since it then compares only so many digits. */
    private static SqlType floating(boolean wide, List<Integer> numbers) {
        SqlType type = wide ? DOUBLE : FLOAT;
        return numbers.size() < 2 ? type : type.withModifiers(numbers.get(0), numbers.get(1));
    }

    private static SqlType bits(int count) {
        TypeKind kind = count == 1 ? TypeKind.BOOLEAN : count < Long.SIZE ? TypeKind.BIGINT : TypeKind.NUMERIC;
        return SqlType.of(kind, "bit").withModifiers(count, 0);
    }
}
