package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types of {@code pg_catalog} by their stored names, and the rules by which other types are made from them. */
public final class BuiltInTypes {

    /** A cast to it drops fields, which the engine does not reproduce. A column of it holds ordinary intervals. */
    private static final SqlType LIMITED_INTERVAL = SqlType.of(TypeKind.OTHER, "interval with fields");

    private static final int MAX_LENGTH = 10_485_760;
    private static final int MAX_DIGITS = 1000;
    private static final int MAX_SECOND_DIGITS = 6;

    private static final String NOT_MODELLED = "aclitem bit box cid cidr circle datemultirange daterange inet"
            + " int2vector int4multirange int4range int8multirange int8range jsonpath line lseg macaddr macaddr8 money"
            + " name nummultirange numrange oid oidvector path pg_lsn pg_snapshot point polygon refcursor regclass"
            + " regcollation regconfig regdictionary regnamespace regoper regoperator regproc regprocedure regrole"
            + " regtype tid tsmultirange tsquery tsrange tstzmultirange tstzrange tsvector txid_snapshot xid xid8 xml";

    private static final Map<String, SqlType> BY_NAME = byName();

    private BuiltInTypes() {}

    /** Also finds an array type by its own name, such as {@code _int4}. */
    static Optional<SqlType> named(String name) {
        return name.startsWith("_")
                ? Optional.ofNullable(BY_NAME.get(name.substring(1))).map(BuiltInTypes::arrayOf)
                : Optional.ofNullable(BY_NAME.get(name));
    }

    /** The built-in type with its modifiers, without the written array brackets; empty if it is not built in. */
    public static Optional<SqlType> resolve(WrittenType written, DdlCursor source) {
        if (!written.name().reachesBuiltIns()) {
            return Optional.empty();
        }
        return named(written.name().name()).map(type -> {
            SqlType modified = modified(type, written.modifiers(), source);
            return written.intervalFields() ? limitedInterval(modified.precision()) : modified;
        });
    }

    static SqlType limitedInterval(int precision) {
        return LIMITED_INTERVAL.withModifiers(precision, 0);
    }

    /** The type of the values that a column of the declared type holds. */
    public static SqlType ofColumn(SqlType declared) {
        return declared.kind() == TypeKind.OTHER && declared.name().equals(LIMITED_INTERVAL.name())
                ? SqlType.INTERVAL.withModifiers(declared.precision(), 0)
                : declared;
    }

    /** Whether storing a value does more to it than a cast to {@link #ofColumn} does. */
    public static boolean dropsFields(SqlType declared) {
        return !ofColumn(declared).equals(declared);
    }

    /** An array whose elements are not modelled has a delimiter of their choosing, so it stays text as a whole. */
    public static SqlType arrayOf(SqlType element) {
        return element.kind() == TypeKind.OTHER || element.kind() == TypeKind.ARRAY
                ? SqlType.of(TypeKind.OTHER, element.name() + "[]")
                : SqlType.arrayOf(element);
    }

    /** Sets the collation of a text type, or of an array's text elements. Null is the database's default. */
    public static SqlType collated(SqlType type, @Nullable Collation collation) {
        if (type.kind() == TypeKind.ARRAY) {
            return SqlType.arrayOf(collated(type.elementType(), collation));
        }
        return type.kind().isText() ? type.withCollation(collation) : type;
    }

    /** The name of a type that is not built in. It does not depend on the search path, so it identifies the type. */
    public static String displayName(@Nullable String schema, String name) {
        return schema == null || schema.equals(PostgresNames.DEFAULT_SCHEMA) ? name : schema + "." + name;
    }

    private static SqlType modified(SqlType type, List<String> modifiers, DdlCursor source) {
        if (modifiers.isEmpty() || type.kind() == TypeKind.OTHER) {
            return type;
        }
        if (modifiers.size() <= 2 && modifiers.stream().allMatch(modifier -> modifier.matches("-?\\d{1,9}"))) {
            int first = Integer.parseInt(modifiers.get(0));
            boolean single = modifiers.size() == 1;
            int scale = single ? 0 : Integer.parseInt(modifiers.get(1));
            boolean valid = switch (type.kind()) {
                case NUMERIC -> first >= 1 && first <= MAX_DIGITS && Math.abs(scale) <= MAX_DIGITS;
                case VARCHAR, CHAR -> single && first >= 1 && first <= MAX_LENGTH;
                case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> single && first >= 0;
                default -> false;
            };
            if (valid) {
                boolean temporal =
                        type.kind() != TypeKind.NUMERIC && !type.kind().isText();
                return type.withModifiers(temporal ? Math.min(first, MAX_SECOND_DIGITS) : first, scale);
            }
        }
        throw source.error("(" + String.join(", ", modifiers) + ") is not valid for type " + type);
    }

    private static Map<String, SqlType> byName() {
        Map<String, SqlType> types = new HashMap<>();
        for (String name : NOT_MODELLED.split(" ", -1)) {
            types.put(name, SqlType.of(TypeKind.OTHER, name));
        }
        types.put("char", SqlType.of(TypeKind.OTHER, "\"char\""));
        types.put("timetz", SqlType.of(TypeKind.OTHER, "time with time zone"));
        types.put("varbit", SqlType.of(TypeKind.OTHER, "bit varying"));
        types.put("bool", SqlType.BOOLEAN);
        types.put("int2", SqlType.SMALLINT);
        types.put("int4", SqlType.INTEGER);
        types.put("int8", SqlType.BIGINT);
        types.put("float4", SqlType.REAL);
        types.put("float8", SqlType.DOUBLE);
        types.put("varchar", SqlType.VARCHAR);
        types.put("bpchar", SqlType.CHAR);
        types.put("time", SqlType.TIME);
        types.put("timestamp", SqlType.TIMESTAMP);
        types.put("timestamptz", SqlType.TIMESTAMPTZ);
        Stream.of(
                        SqlType.NUMERIC,
                        SqlType.TEXT,
                        SqlType.UUID,
                        SqlType.DATE,
                        SqlType.INTERVAL,
                        SqlType.BYTEA,
                        SqlType.JSON,
                        SqlType.JSONB)
                .forEach(type -> types.put(type.name(), type));
        return Map.copyOf(types);
    }
}
