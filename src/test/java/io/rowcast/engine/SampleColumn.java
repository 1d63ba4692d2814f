package io.rowcast.engine;

import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns of the table {@code sample}: one of each type, with values that tend to be got wrong. */
enum SampleColumn {
    I2("int", "smallint", "0", "1", "2", "3", "-1", "7", "-32768", "32767"),
    I4("int", "integer", "0", "1", "2", "3", "-7", "10", "100", "16777217", "2147483647", "-2147483648"),
    I8(
            "int",
            "bigint",
            "0",
            "1",
            "3",
            "-2",
            "4294967296",
            "9007199254740993",
            "9223372036854775807",
            "-9223372036854775808"),
    N(
            "numeric",
            "numeric",
            "0",
            "1",
            "1.0",
            "1.00",
            "0.1",
            "-2.5",
            "3",
            "0.000001",
            "12345678901234567890.10",
            "NaN",
            "Infinity"),
    PRICE("numeric", "numeric(8,2)", "0", "1", "0.10", "2.5", "-3.49", "100", "999999.99"),
    F4("float", "real", "0", "-0", "0.1", "1", "2.5", "16777216", "3.4e38", "1e-40", "NaN", "-Infinity"),
    F8(
            "float",
            "double precision",
            "0",
            "-0",
            "0.1",
            "0.5",
            "1",
            "-2.5",
            "3",
            "9007199254740992",
            "1e308",
            "5e-324",
            "NaN",
            "Infinity"),
    B("bool", "boolean", "true", "false"),
    T(
            "text", "text", "", "a", "A", "a ", "ab", "abc", "B", "a%", "a_c", "a\\", "it's", "12", " x y ", "a\nb",
            "É", "é", "ßİ", "\uFFFD", "😀", "a😀c"),
    VC("text", "varchar(5)", "", "a", "a ", "ab", "Abc", "%", "a%", "_b%", "%c", "%b%", "%a_%", "!%", "é"),
    CH("text", "char(3)", "", "a", "ab", "abc", "A", " a", "é"),
    U(
            "uuid",
            "uuid",
            "00000000-0000-0000-0000-000000000000",
            "70000000-0000-0000-8000-000000000000",
            "70000000-0000-0000-7000-000000000000",
            "80000000-0000-0000-0000-000000000000"),
    M("mood", "mood", "sad", "ok", "happy"),
    D(
            "date",
            "date",
            "2024-01-31",
            "2024-02-29",
            "2024-03-10",
            "2023-12-31",
            "1969-12-31",
            "0001-01-01 BC",
            "5874897-12-31",
            "infinity",
            "-infinity"),
    TM("time", "time", "00:00", "02:30", "12:00:00.5", "23:59:59.999999", "24:00"),
    TS(
            "timestamp",
            "timestamp",
            "2024-01-31 00:00",
            "2024-02-29 12:00:00.123456",
            "2024-03-10 02:30",
            "2024-11-03 01:30",
            "1969-12-31 23:59:59.5",
            "0044-03-15 12:00 BC",
            "infinity"),
    TZ(
            "timestamptz",
            "timestamptz",
            "2024-01-31 00:00+00",
            "2024-01-31 00:00-05",
            "2024-03-10 06:59:59.999999+00",
            "2024-11-03 05:30+00",
            "2024-11-03 06:30+00",
            "1900-01-01 00:00+00",
            "-infinity"),
    IV(
            "interval",
            "interval",
            "0",
            "1 mon",
            "30 days",
            "1 day",
            "00:00:00.000001",
            "-1 day +02:00",
            "1 year 2 mons 3 days 04:05:06.7",
            "24:00"),
    BYTES("bytea", "bytea", "\\x", "\\x00", "\\x61", "\\x7f", "\\x80", "\\x6162ff"),
    J("json", "json", "null", "[1, \"a\"]", "{\"a\":1, \"a\": 2.50}", "{ \"a\" : {\"b\":\"é\"} }"),
    JB(
            "jsonb",
            "jsonb",
            "null",
            "1",
            "\"a\"",
            "[]",
            "[1, \"a\", null]",
            "{\"a\": 1}",
            "{\"a\": 1.0, \"b\": 2}",
            "{\"b\": 2, \"a\": 1}",
            "{\"a\": {\"b\": \"c\"}}"),
    IA("ints", "integer[]", "{}", "{1}", "{1,2,3}", "{3,NULL}", "{NULL}", "[0:1]={1,2}", "{{1,2},{3,7}}"),
    TA("texts", "text[]", "{}", "{a}", "{a,ab,B}", "{\"a \",NULL}", "{a%,%c}", "{\"\",é}"),
    IP("other", "inet", "10.0.0.1", "::1");

    /** The kind of hole in a query template that it can fill. */
    final String group;

    final String type;

    private final String[] values;

    SampleColumn(String group, String type, String... values) {
        this.group = group;
        this.type = type;
        this.values = values;
    }

    static String ddl() {
        return Arrays.stream(values())
                .map(column -> column.sqlName() + " " + column.type)
                .collect(Collectors.joining(
                        ", ",
                        "create type mood as enum ('sad', 'ok', 'happy'); create table sample (id integer primary key, ",
                        ")"));
    }

    static String quote(@Nullable String value) {
        return value == null ? "null" : "'" + value.replace("'", "''") + "'";
    }

    String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Nullable
    String anyValue(Random random) {
        return random.nextInt(10) == 0 ? null : values[random.nextInt(values.length)];
    }

    /** Goes through the values and NULL in turn. */
    @Nullable
    String value(int turn) {
        int index = turn % (values.length + 1);
        return index == values.length ? null : values[index];
    }
}
