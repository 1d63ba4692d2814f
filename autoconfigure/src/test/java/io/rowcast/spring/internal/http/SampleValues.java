package io.rowcast.spring.internal.http;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table whose defaults are values of every type, and the JSON of that row. */
final class SampleValues {

    /** Type, SQL and JSON. */
    private static final List<String[]> VALUES =
            """
            boolean          | true                                    | true
            text             | null                                    | null
            smallint         | -32768                                  | -32768
            bigint           | 9007199254740993                        | 9007199254740993
            numeric          | 123456789012345678901234567890.1234500  | 123456789012345678901234567890.1234500
            numeric          | 0.0000000001                            | 0.0000000001
            numeric(5,2)     | 0                                       | 0.00
            numeric          | 'NaN'                                   | "NaN"
            numeric          | '-Infinity'                             | "-Infinity"
            real             | 0.1                                     | 0.1
            real             | 'NaN'                                   | "NaN"
            double precision | 1e20                                    | 100000000000000000000
            double precision | 1.5e-7                                  | 0.00000015
            double precision | '-0'                                    | -0.0
            double precision | 'Infinity'                              | "Infinity"
            text             | E'a\\n\\ndata: "b"\\r\\\\ é😀'          | "a\\n\\ndata: \\"b\\"\\r\\\\ é😀"
            char(3)          | 'a'                                     | "a  "
            mood             | 'calm'                                  | "calm"
            inet             | '10.0.0.1'                              | "10.0.0.1"
            uuid             | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'  | "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
            date             | '2024-02-29'                            | "2024-02-29"
            date             | '0044-03-15 BC'                         | "-0043-03-15"
            date             | '12345-01-01'                           | "+12345-01-01"
            date             | 'infinity'                              | "infinity"
            time             | '13:05'                                 | "13:05:00"
            time             | '24:00'                                 | "24:00:00"
            timestamp        | '2024-02-29 13:05'                      | "2024-02-29T13:05:00"
            timestamp        | '-infinity'                             | "-infinity"
            timestamptz      | '2024-02-29 13:05:09.123456+02'         | "2024-02-29T11:05:09.123456Z"
            timestamptz      | '0001-01-01 00:00+00 BC'                | "0000-01-01T00:00:00Z"
            timestamptz      | 'infinity'                              | "infinity"
            interval         | '1 year 2 mons 3 days 04:05:06.7'       | "P1Y2M3DT4H5M6.7S"
            interval         | '-1 mons 2 days -00:00:00.5'            | "P-1M2DT-0.5S"
            interval         | '0'                                     | "PT0S"
            bytea            | '\\x00fbff'                             | "APv/"
            json             | E'{"a":\\r\\n1.10, "b": "x\\\\ny"}'     | {"a":  1.10, "b": "x\\ny"}
            jsonb            | '[1.10, null, {"b": "😀"}]'             | [1.10, null, {"b": "😀"}]
            jsonb            | '"text"'                                | "text"
            int[]            | '{{1,2},{3,NULL}}'                      | [[1,2],[3,null]]
            text[]           | '{}'                                    | []
            numeric[]        | '{1.50,NaN}'                            | [1.50,"NaN"]
            jsonb[]          | array['{"a": 1}'::jsonb, null]          | [{"a": 1},null]
            bytea[]          | array['\\x01'::bytea]                   | ["AQ=="]
            """.lines().map(line -> line.split(" *\\| ")).toList();

    private SampleValues() {}

    static String table() {
        return "create type mood as enum ('calm'); create table samples (id int primary key default 1,"
                + each((name, value) -> name + " " + value[0] + " default " + value[1]) + ")";
    }

    static String json() {
        return "{\"id\":1," + each((name, value) -> "\"" + name + "\":" + value[2]) + "}";
    }

    private static String each(BiFunction<String, String[], String> column) {
        return IntStream.range(0, VALUES.size())
                .mapToObj(i -> column.apply("c" + i, VALUES.get(i)))
                .collect(Collectors.joining(","));
    }
}
