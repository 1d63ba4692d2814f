package io.rowcast.internal.dialect.postgres.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.postgres.ddl.DdlCatalog;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTypeNamesTest {

    private static final DatabaseSchema SCHEMA =
            DdlCatalog.read("create type \"Mood\" as enum ('ok'); create domain shop.code as char(3)");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT                          | INTEGER     | -1
            pg_catalog.float8            | DOUBLE      | -1
            float (24)                   | REAL        | -1
            char                         | CHAR        | 1
            bpchar                       | CHAR        | -1
            timestamp(2)  WITH time zone | TIMESTAMPTZ | 2
            "Mood"                       | ENUM        | -1
            public."Mood" []             | ARRAY       | -1
            shop.code                    | CHAR        | 3
            timetz                       | OTHER       | -1
            inet[]                       | OTHER       | -1
            interval day                 | OTHER       | -1
            """)
    void resolves(String written, TypeKind kind, int precision) {
        assertThat(PostgresTypeNames.resolve(written, SCHEMA).orElseThrow())
                .extracting(SqlType::kind, SqlType::precision)
                .containsExactly(kind, precision);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "mood", "code", "serial", "\"integer\"", "int(3)", "float(54)", "int x", "int; int", "char("
            })
    void findsNoTypeIn(String written) {
        assertThat(PostgresTypeNames.resolve(written, SCHEMA)).isEmpty();
    }
}
