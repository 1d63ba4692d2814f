package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.Words;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Texts of values: the awkward ones of each type, and seeded random ones. */
public final class Samples {

    /** One of each supported kind, and some arrays. */
    public static final List<SqlType> TYPES = List.of(
            SqlType.BOOLEAN,
            SqlType.SMALLINT,
            SqlType.INTEGER,
            SqlType.BIGINT,
            SqlType.REAL,
            SqlType.DOUBLE,
            SqlType.NUMERIC,
            SqlType.TEXT,
            SqlType.VARCHAR,
            SqlType.CHAR,
            SqlType.UUID,
            ServerAnswers.MOOD,
            SqlType.DATE,
            SqlType.TIME,
            SqlType.TIMESTAMP,
            SqlType.TIMESTAMPTZ,
            SqlType.INTERVAL,
            SqlType.BYTEA,
            SqlType.JSON,
            SqlType.JSONB,
            SqlType.arrayOf(SqlType.INTEGER),
            SqlType.arrayOf(SqlType.NUMERIC),
            SqlType.arrayOf(SqlType.TEXT),
            SqlType.arrayOf(SqlType.TIMESTAMPTZ));

    private static final String SMALL = "0|1|-1|2|-2|3|7|12|28|31|32|59|64|2024|32767|-32768";
    private static final String FLOATS = "0|-0|1|-1|0.1|0.5|1.5|2.5|-2.5|1e6|123456|1e-4|1e-5|NaN|Infinity|-Infinity"
            + "|32767.5|2147483648|9223372036854775808|1e15|1e23|3.4028235e38|1e-45|1.17549435e-38|16777216|2e-3";
    private static final String DAYS = "2000-01-01|1999-12-31|1970-01-01|2024-02-29|2023-01-31|2021-01-03|2018-12-31"
            + "|0001-01-01|0001-12-31 BC|0101-03-01 BC|1000-06-15 BC|1582-10-10|10000-01-01|infinity|-infinity";
    private static final String MOMENTS = DAYS
            + "|2024-03-10 02:30:00|2024-03-09 02:30:00|2024-11-03 01:30:00|2024-11-03 01:30:00-04|2024-11-02 01:30:00"
            + "|2024-02-10 02:30:00|2018-11-04 00:30:00|2018-11-04 12:00:00|2018-02-17 23:30:00|1883-11-18 12:01:00"
            + "|1999-12-31 23:59:59.9995|2000-01-01 00:00:00.0005|2024-06-30 23:59:59.999999|4714-11-25 00:00:00 BC"
            + "|294276-12-30 12:34:56.789012";
    private static final String JSON =
            "null|true|false|0|-0|1.0|1|1e2|-1.50E-3|2.5|32768|\"a\"|\"\"|[]|{}|[[]]|[1]|[\"a\"]"
                    + "|[1, \"a\", null]| { \"b\" : 2 , \"a\":1.0 } |{\"a\": 1, \"b\": 2}|{\"a\": 1, \"a\": [2]}|{\"b\": 1, \"a\": 2}"
                    + "|{\"aa\": 1, \"é\": 2, \"b\": null}|\"\\u00e9\\n\\/\\ud83d\\ude00\\u001f\\\"\"|{\"a\": {\"b\": [10, {\"a\": \"x\"}]}}"
                    + "|{\"\\u0061\": \"\\t\"}|{\"0\": -0.0}|{\"a\": {\"b\": 1}, \"a\": 2}|[\"1.0\", 10.10]|[\"1\", 10.1]|[\"1\", 10.100]|\"\\\"1.0\"|\"\\\"1\"|[[1, 2], [3]]";
    private static final List<String> KEYS = split("a|b|aa|é|0|1|-1| 1|+0||x y");

    private final SplittableRandom random;

    public Samples(long seed) {
        random = new SplittableRandom(seed);
    }

    public static List<String> split(String texts) {
        return List.of(texts.split("\\|", -1));
    }

    /** The awkward values, and then random ones. */
    public List<String> of(SqlType type, int randomCount) {
        List<String> texts = new ArrayList<>(split(awkward(type)));
        for (int i = 0; i < randomCount; i++) {
            texts.add(random(type));
        }
        return texts;
    }

    public String pick(List<String> texts) {
        return texts.get(random.nextInt(texts.size()));
    }

    /** The text with one character dropped, changed or added. */
    String damage(String text) {
        int[] points = text.codePoints().toArray();
        int at = random.nextInt(points.length + 1);
        int end = Math.min(points.length, at + random.nextInt(2));
        return new String(points, 0, at)
                + pick(split("|||0|9|6|-|+|.|:| |,|\"|\\|{|}|[|]|e|T|x"))
                + new String(points, end, points.length - end);
    }

    private static String awkward(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "t|f| TRUE |no|of|on|1|0";
            case SMALLINT -> SMALL;
            case INTEGER -> SMALL + "|2147483647|-2147483648| +5 ";
            case BIGINT -> SMALL + "|2147483648|9007199254740993|9223372036854775807|-9223372036854775808";
            case REAL -> FLOATS;
            case DOUBLE ->
                FLOATS + "|1.7976931348623157e308|5e-324|2.2250738585072014e-308|59.9999995|1700000000.1234565";
            case NUMERIC ->
                "0|0.00|1|1.0|1.00|-1|0.5|2.5|-2.5|9999|10000|0.0001|0.00009|99.995|1e3|1.5e-20|1e400|1e-400"
                        + "|NaN|Infinity|-inf|32767.5|9223372036854775807.4|12345678901234567890.10|.5|5.";
            case UUID ->
                "00000000-0000-0000-0000-000000000000|80000000-0000-0000-0000-000000000000"
                        + "|{7FFFFFFF-ffff-ffff-8000-000000000000}|7fffffffffffffff7000000000000000|a0ee-bc99-9c0b-4ef8-bb6d-6bb9-bd38-0a11";
            case ENUM -> "sad|ok|happy";
            case DATE -> DAYS + "|4714-11-24 BC|5874897-12-31|294277-01-01|epoch|2024-1-5 23:00+05|2024-01-05 +01";
            case TIME -> "00:00|24:00:00|23:59:59.999999|12:00:00.5|1:2:3|23:59:60|12:00:00.0000005|04:05:06+02|12:00Z";
            case TIMESTAMP, TIMESTAMPTZ ->
                MOMENTS + "|2023-01-01T12:00+02|2023-01-01 24:00|2023-01-01T12:00:00Z|epoch"
                        + "|2023-07-01 12:00 europe/paris|2023-01-01 12:00:00 -0330|0044-03-15 12:00:00+00:53:28 BC";
            case INTERVAL ->
                "0|1 mon|30 days|1 day|24:00:00|-1 day|1 year|-1 year -2 mons +3 days -04:05:06.7|1 mon -1 sec"
                        + "|1-2|-1-2 3 4:05:06|1.5 years|1.37 years|0.1 mon|1.5 weeks|@ 2 hours 3 min ago|15minutes|90|1 decade 2 c"
                        + "|P1Y2M3DT4H5M6.78S|P-1Y-2M3DT-4H|P2W|PT0.5H|1 microsecond|2.5 ms|-0:00:00.0005|100000:00|1234 years 11 mons";
            case BYTEA -> "|\\x|\\x00|\\xFF|\\x7f 80|abc|é\\\\\\001|\\x000000000000000001|\\x000000000000000002";
            case JSON, JSONB -> JSON;
            case ARRAY ->
                type.elementType().kind().isText()
                        ? "{}|{a}|{a,b}|{a,b,1,a}|{a,b,-1}|{NULL}|{\"NULL\",\"\",\"a b\", x y ,\\\",\"\\\\\"}|[0:1]={a,b}|{{a,b}}|{{a},{b}}|{0}|{0,1}"
                        : "{}|{NULL}|{null,NULL}|{{NULL,NULL}}|[0:1]={NULL,NULL}|[2][-1:-1]={{NULL},{NULL}}";
            default -> String.join("|", KEYS) + "|a |a\t|A|\ufffd|😀|abcdef|😀😀😀😀|12|t|2024-01-01|{1}";
        };
    }

    private String random(SqlType type) {
        return switch (type.kind()) {
            case SMALLINT -> Long.toString(random.nextLong() >> random.nextInt(48, 64));
            case INTEGER -> Long.toString(random.nextLong() >> random.nextInt(32, 64));
            case BIGINT -> Long.toString(random.nextLong() >> random.nextInt(64));
            case REAL -> random.nextBoolean() ? decimal(8) : Float.toString(Float.intBitsToFloat(random.nextInt()));
            case DOUBLE ->
                random.nextBoolean() ? decimal(5) : Double.toString(Double.longBitsToDouble(random.nextLong()));
            case NUMERIC -> decimal(random.nextBoolean() ? 6 : 25);
            case UUID -> new UUID(random.nextLong(), random.nextLong()).toString();
            case DATE -> day();
            case TIME -> time();
            case TIMESTAMP, TIMESTAMPTZ -> day() + " " + time();
            case INTERVAL ->
                pick(List.of("", decimal(2) + " mons "))
                        + pick(List.of("", decimal(2) + " days "))
                        + pick(List.of(time(), "-" + time(), decimal(3) + " hours", decimal(4) + " s"));
            case BYTEA -> "\\x" + HexFormat.of().toHexDigits(random.nextLong()).substring(2 * random.nextInt(8));
            case JSON, JSONB -> json(3);
            case ARRAY ->
                several(() -> '"' + random(type.elementType()).replaceAll("[\"\\\\]", "\\\\$0") + '"', "{", ",", "}");
            default -> pick(split(awkward(type)));
        };
    }

    private String decimal(int maxDigits) {
        return pick(List.of("", "-"))
                + digits(1 + random.nextInt(maxDigits))
                + pick(List.of("", "." + digits(1 + random.nextInt(maxDigits))));
    }

    private String digits(int count) {
        return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
    }

    private String day() {
        return LocalDate.of(1970, 1, 1).plusDays(random.nextInt(30_000)).toString();
    }

    private String time() {
        return LocalTime.ofNanoOfDay(random.nextLong(Words.MICROS_PER_DAY) * 1000)
                .toString();
    }

    private String json(int depth) {
        String comma = pick(List.of(", ", ", ", ","));
        return switch (random.nextInt(depth == 0 ? 1 : 3)) {
            case 0 -> pick(split("null|true|1|1.0|2|\"a\"|\"b\""));
            case 1 -> several(() -> json(depth - 1), "[", comma, "]");
            default -> several(() -> '"' + pick(KEYS) + "\": " + json(depth - 1), "{", comma, "}");
        };
    }

    private String several(Supplier<String> each, String open, String separator, String close) {
        return Stream.generate(each).limit(random.nextInt(4)).collect(Collectors.joining(separator, open, close));
    }
}
