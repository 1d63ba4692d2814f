package io.rowcast.internal.dialect.postgres.catalog;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A type as written in SQL, with the standard's spellings replaced by the names in {@code pg_catalog}.
 *
 * @param modifiers the texts in its parentheses
 * @param intervalFields whether it is an interval that is limited to some fields, such as {@code interval day}
 */
public record WrittenType(WrittenName name, List<String> modifiers, boolean intervalFields, boolean array) {

    /** Longer phrases come before their prefixes. */
    private static final List<Spelling> SPELLINGS = List.of(
            new Spelling("int2", "smallint"),
            new Spelling("int4", "integer", "int"),
            new Spelling("int8", "bigint"),
            new Spelling("float4", "real"),
            new Spelling("float8", "double precision"),
            new Spelling("float", "float"),
            new Spelling("numeric", "numeric", "decimal", "dec"),
            new Spelling("bool", "boolean"),
            new Spelling("varbit", "bit varying"),
            new Spelling(
                    "varchar",
                    "character varying",
                    "char varying",
                    "nchar varying",
                    "national character varying",
                    "national char varying"),
            new Spelling("bpchar", "character", "char", "nchar", "national character", "national char"),
            new Spelling("time", "time"),
            new Spelling("timestamp", "timestamp"),
            new Spelling("interval", "interval"));

    private static final int REAL_BITS = 24;
    private static final int DOUBLE_BITS = 53;

    public static WrittenType parse(DdlCursor tokens) {
        for (Spelling spelling : SPELLINGS) {
            if (spelling.phrases().stream().anyMatch(tokens::accept)) {
                return standard(spelling.stored(), tokens);
            }
        }
        return new WrittenType(tokens.qualifiedName(), modifiers(tokens), false, acceptArray(tokens));
    }

    private static WrittenType standard(String spelled, DdlCursor tokens) {
        boolean fields = false;
        while (spelled.equals("interval") && tokens.accept("year", "month", "day", "hour", "minute", "second", "to")) {
            fields = true;
        }
        List<String> modifiers = modifiers(tokens);
        String name = spelled;
        if (spelled.equals("float")) {
            name = floatName(modifiers, tokens);
            modifiers = List.of();
        } else if (spelled.equals("bpchar") && modifiers.isEmpty()) {
            modifiers = List.of("1");
        } else if (spelled.startsWith("time")
                && !tokens.accept("without time zone")
                && tokens.accept("with time zone")) {
            name += "tz";
        }
        return new WrittenType(
                new WrittenName(PostgresNames.BUILT_IN_SCHEMA, name), modifiers, fields, acceptArray(tokens));
    }

    private static String floatName(List<String> modifiers, DdlCursor tokens) {
        if (modifiers.isEmpty()) {
            return "float8";
        }
        String written = String.join(",", modifiers);
        int bits = written.matches("\\d{1,9}") ? Integer.parseInt(written) : 0;
        if (bits < 1 || bits > DOUBLE_BITS) {
            throw tokens.error("the precision of float must be from 1 to " + DOUBLE_BITS);
        }
        return bits <= REAL_BITS ? "float4" : "float8";
    }

    private static List<String> modifiers(DdlCursor tokens) {
        if (!tokens.at("(")) {
            return List.of();
        }
        return tokens.group().items().stream()
                .map(item -> item.remaining().stream().map(DdlToken::text).collect(Collectors.joining()))
                .toList();
    }

    /** PostgreSQL ignores the declared bounds and the number of dimensions. */
    private static boolean acceptArray(DdlCursor tokens) {
        boolean array = tokens.accept("array");
        while (tokens.at("[")) {
            tokens.skip();
            array = true;
        }
        return array;
    }

    private record Spelling(String stored, List<String> phrases) {
        Spelling(String stored, String... phrases) {
            this(stored, List.of(phrases));
        }
    }
}
