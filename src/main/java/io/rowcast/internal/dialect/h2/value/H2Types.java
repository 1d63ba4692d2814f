package io.rowcast.internal.dialect.h2.value;

import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** H2's types. A decimal's precision is {@link SqlType#UNSET} only where the engine cannot know it. */
public final class H2Types {

    public static final int MAX_PRECISION = 100_000;

    /** The most fractional digits of a second that the engine holds. */
    public static final int MICROS = 6;

    static final SqlType TINYINT = SqlType.of(TypeKind.SMALLINT, "tinyint");

    /** Its values have no trailing zeros after the point. */
    public static final SqlType DECFLOAT = SqlType.of(TypeKind.NUMERIC, "decfloat");

    /** That of a computed text, a literal and a bind. */
    public static final SqlType STRING = SqlType.of(TypeKind.TEXT, SqlType.VARCHAR.name());

    public static final SqlType CLOB = SqlType.of(TypeKind.TEXT, "character large object");
    public static final SqlType IGNORING_CASE = SqlType.of(TypeKind.VARCHAR, "varchar_ignorecase");
    static final SqlType BINARY = SqlType.of(TypeKind.BYTEA, "binary varying");
    static final SqlType TIME = SqlType.of(TypeKind.TIME, "time");
    static final SqlType TIMESTAMP = SqlType.of(TypeKind.TIMESTAMP, "timestamp");
    static final SqlType ZONED_TIME = SqlType.of(TypeKind.OTHER, "time with time zone");
    static final SqlType SECONDS = SqlType.of(TypeKind.OTHER, "interval second");

    private static final int FLOAT_BITS = 24;

    /** The words that may follow the first of a type's name. */
    private static final Set<String> FURTHER_WORDS =
            KnownFunctions.words("precision varying large object character char year month day hour minute second to");

    private static final Set<String> COMPOUND =
            KnownFunctions.words("double character char nchar national binary interval");

    private static final Map<String, SqlType> BY_NAME = new HashMap<>();

    static {
        list(SqlType.BOOLEAN, "bit,bool");
        list(TINYINT, "int1");
        list(SqlType.SMALLINT, "int2");
        list(SqlType.INTEGER, "int,int4,mediumint,signed");
        list(SqlType.BIGINT, "int8,long");
        list(SqlType.NUMERIC, "decimal,dec,number");
        list(DECFLOAT, "decfloat");
        list(SqlType.REAL, "float4");
        list(SqlType.DOUBLE, "double,float,float8");
        list(SqlType.CHAR, "char,nchar,national char,national character");
        list(
                SqlType.VARCHAR,
                "varchar,varchar2,nvarchar,nvarchar2,char varying,nchar varying,national char varying,"
                        + "national character varying,varchar_casesensitive,longvarchar,longnvarchar,text,tinytext,"
                        + "mediumtext,longtext,ntext");
        list(IGNORING_CASE, "varchar_ignorecase");
        list(CLOB, "clob,nclob,char large object,nchar large object,national character large object");
        list(BINARY, "varbinary,raw,bytea,longvarbinary");
        list(SqlType.of(TypeKind.BYTEA, "binary"), "binary");
        list(SqlType.of(TypeKind.BYTEA, "binary large object"), "blob,tinyblob,mediumblob,longblob,image");
        list(SqlType.UUID, "uuid");
        list(SqlType.JSON, "json");
        list(SqlType.DATE, "date");
        list(TIME, "time without time zone");
        list(TIMESTAMP, "timestamp without time zone,datetime,datetime2");
        list(SqlType.TIMESTAMPTZ, "timestamp with time zone");
        list(ZONED_TIME, "time with time zone");
        list(SqlType.of(TypeKind.OTHER, "java_object"), "object,other");
        list(SqlType.of(TypeKind.OTHER, "geometry"), "geometry");
        list(SqlType.of(TypeKind.OTHER, "row"), "row");
    }

    private H2Types() {}

    private static void list(SqlType type, String otherNames) {
        BY_NAME.put(type.name(), type);
        for (String name : otherNames.split(",", -1)) {
            BY_NAME.put(name, type);
        }
    }

    /** The position after the type that starts with the name at {@code start}. */
    public static int end(List<Token> tokens, int start) {
        boolean compound = COMPOUND.contains(tokens.get(start).keyword());
        boolean hasModifiers = named(tokens.get(start).keyword()) || compound;
        int end = start
                + (Tokens.at(tokens, start + 1).is(".")
                                && Tokens.at(tokens, start + 2).isName()
                        ? 3
                        : 1);
        while (true) {
            Token next = Tokens.at(tokens, end);
            if ((compound && FURTHER_WORDS.contains(next.keyword())) || next.is("array")) {
                end++;
            } else if ((hasModifiers && next.is("("))
                    || (next.is("[") && tokens.get(end - 1).is("array"))) {
                end = Tokens.after(tokens, end);
                hasModifiers = compound;
            } else if ((next.is("with") || next.is("without"))
                    && Tokens.at(tokens, end + 2).is("zone")) {
                end += 3;
            } else {
                return end;
            }
        }
    }

    private static boolean named(String word) {
        return BY_NAME.containsKey(word) || word.equals("enum");
    }

    /** As {@link #read(List)}, for a type that a user wrote. A mode may give a name another meaning. */
    public static @Nullable SqlType read(List<Token> tokens, H2Settings settings) {
        SqlType type = read(tokens);
        if (type != null && settings.imitatesPostgres() && type.kind() == TypeKind.NUMERIC && tokens.size() == 1) {
            return modified(DECFLOAT, List.of());
        }
        return type;
    }

    /** The built-in type that these tokens name, all of them; null if there is none. */
    public static @Nullable SqlType read(List<Token> tokens) {
        int array = tokens.size() - 1 - (Tokens.at(tokens, tokens.size() - 1).is("]") ? 3 : 0);
        if (array > 0 && tokens.get(array).is("array")) {
            SqlType element = read(tokens.subList(0, array));
            return element == null ? null : SqlType.arrayOf(element);
        }
        StringJoiner words = new StringJoiner(" ");
        List<Token> modifiers = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i = Tokens.after(tokens, i)) {
            if (tokens.get(i).is("(")) {
                modifiers.addAll(tokens.subList(i + 1, Math.max(i + 1, Tokens.after(tokens, i) - 1)));
            } else {
                words.add(tokens.get(i).keyword());
            }
        }
        String name = words.toString();
        if (name.equals("enum")) {
            return SqlType.enumOf(
                    name,
                    modifiers.stream()
                            .filter(token -> token.kind() == Token.Kind.STRING)
                            .map(Token::text)
                            .toList());
        }
        SqlType type = name.startsWith("interval ") ? SqlType.of(TypeKind.OTHER, name) : BY_NAME.get(name);
        List<Integer> numbers = modifiers.stream()
                .filter(token ->
                        token.kind() == Token.Kind.NUMBER && token.text().matches("\\d{1,9}"))
                .map(token -> Integer.valueOf(token.text()))
                .toList();
        if (type == null || (name.equals("float") && !numbers.isEmpty() && numbers.get(0) <= FLOAT_BITS)) {
            return type == null ? null : SqlType.REAL;
        }
        return modified(type, numbers);
    }

    private static SqlType modified(SqlType type, List<Integer> numbers) {
        int unwritten = switch (type.kind()) {
            case NUMERIC -> MAX_PRECISION;
            case CHAR -> 1;
            case TIME -> 0;
            case TIMESTAMP, TIMESTAMPTZ -> MICROS;
            default -> SqlType.UNSET;
        };
        if (unwritten == SqlType.UNSET && type.kind() != TypeKind.VARCHAR) {
            return type;
        }
        boolean scaled = numbers.size() > 1 && type.kind() == TypeKind.NUMERIC;
        return type.withModifiers(numbers.isEmpty() ? unwritten : numbers.get(0), scaled ? numbers.get(1) : 0);
    }

    /** The type to cast a parameter to, so that it keeps its value. */
    public static String written(SqlType type) {
        return switch (type.kind()) {
            case NUMERIC ->
                type.precision() == SqlType.UNSET || isDecfloat(type)
                        ? DECFLOAT.name()
                        : "numeric(" + type.precision() + ", " + type.scale() + ")";
            case TEXT, VARCHAR, CHAR, ENUM, UNKNOWN -> STRING.name();
            case BYTEA -> BINARY.name();
            case TIME -> "time(6)";
            case ARRAY -> written(type.elementType()) + " array";
            default ->
                type.equals(SECONDS)
                        ? "interval second(18, 9)"
                        : type.equals(ZONED_TIME) ? "time(9) with time zone" : type.name();
        };
    }

    public static boolean isDecfloat(SqlType type) {
        return type.name().equals(DECFLOAT.name());
    }

    public static boolean isNumber(SqlType type) {
        return type.kind().isInteger() || type.kind().isFloat() || type.kind() == TypeKind.NUMERIC;
    }

    public static boolean isMoment(SqlType type) {
        return type.kind() == TypeKind.DATE || type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ;
    }

    /** Whether it has digits of a second that the engine does not hold. */
    public static boolean isTooFine(SqlType type) {
        return (isMoment(type) || type.kind() == TypeKind.TIME) && type.precision() > MICROS;
    }

    public static SqlType bare(SqlType type) {
        return type.withModifiers(SqlType.UNSET, 0);
    }
}
