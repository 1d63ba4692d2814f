package io.rowcast.internal.dialect.postgres.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.postgres.ddl.DdlCatalog;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.Collation.CaseRules;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiveCatalogTest {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();
    private static final String DATABASE = POSTGRES.createDatabase();

    @Test
    void roleWithoutPrivilegesReadsWithItsOwnSearchPath() throws SQLException {
        DatabaseSchema schema = readAfter(DATABASE, """
                create schema shop;
                create table shop.orders (id int primary key);
                create role catalog_reader;
                grant usage on schema shop to catalog_reader;
                set role catalog_reader;
                set search_path to absent, shop, public""");

        assertThat(schema.searchPath()).containsExactly("shop", "public");
        assertThat(schema.table(null, "orders").orElseThrow().key()).containsExactly(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'UTC'",
                "'europe/paris'",
                "'Etc/GMT+3'",
                "'UTC+3'",
                "'GMT-05:30'",
                "'+04:00'",
                "'FOO7'",
                "-7",
                "5.75",
                "interval '-03:30' hour to minute",
                "'GMT+0'"
            })
    void timeZoneHasTheOffsetThatTheServerUses(String zone) throws SQLException {
        try (Connection connection = POSTGRES.connect(DATABASE);
                Statement statement = connection.createStatement()) {
            statement.execute("set time zone " + zone);
            ResultSet offset = statement.executeQuery("select extract(timezone from '2024-07-01Z'::timestamptz)::int");
            offset.next();

            assertThat(LiveCatalog.read(connection)
                            .timeZone()
                            .getRules()
                            .getOffset(Instant.parse("2024-07-01T00:00:00Z")))
                    .isEqualTo(ZoneOffset.ofTotalSeconds(offset.getInt(1)));
        }
    }

    @Test
    void timeZoneWithItsOwnDaylightRuleIsRefused() {
        assertThatThrownBy(() -> readAfter(DATABASE, "set time zone 'AAA-1BBB,M3.5.0,M10.5.0'"))
                .hasMessageContainingAll("UNSUPPORTED_DATABASE", "AAA-1BBB", "Set TimeZone");
    }

    @Test
    void otherEncodingsHaveNoKnownOrderOrCase() throws SQLException {
        POSTGRES.execute("postgres", "create database catalog_latin template template0 encoding 'LATIN9' locale 'C'");

        assertThat(readAfter("catalog_latin", "select").defaultCollation())
                .isEqualTo(new Collation("C", true, false, CaseRules.UNKNOWN));
    }

    @Test
    void citextIsNotText() throws SQLException {
        String ddl = "create extension citext; create table people (email citext)";

        assertThat(List.of(readAfter(DATABASE, ddl), DdlCatalog.read(ddl)))
                .extracting(schema -> schema.table(null, "people")
                        .orElseThrow()
                        .columns()
                        .get(0)
                        .type())
                .containsOnly(SqlType.of(TypeKind.OTHER, "citext"));
    }

    @Test
    void icuCollationsKeepOnlyWhatCanBeReproduced() throws SQLException {
        assumeTrue(readAfter(DATABASE, "select").collations().containsKey("und-x-icu"), "the server has no ICU");
        String ddl = """
                create collation loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                create collation turkish (provider = 'icu', locale = 'tr-TR')""";

        assertThat(List.of(readAfter(DATABASE, ddl), DdlCatalog.read(ddl)))
                .allSatisfy(schema -> assertThat(schema.collations().values())
                        .contains(
                                new Collation("loose", false, false, CaseRules.FULL_UNICODE),
                                new Collation("turkish", true, false, CaseRules.UNKNOWN)));
    }

    @ParameterizedTest
    @CsvSource({
        "c, C, C, true, ASCII",
        "c, C, en_US.UTF-8, true, SIMPLE_UNICODE",
        "c, en_US.utf8, en_US.utf8, false, SIMPLE_UNICODE",
        "c, tr_TR.UTF-8, tr_TR.UTF-8, false, UNKNOWN",
        "c, English_United States.1252, English_United States.1252, false, UNKNOWN",
        "i, en-US, C, false, FULL_UNICODE",
        "i, lt_LT, C, false, UNKNOWN",
        "b, C.UTF-8, C, true, SIMPLE_UNICODE",
        "b, PG_UNICODE_FAST, C, true, FULL_UNICODE"
    })
    void localesThatThisServerMayLack(
            String provider, String order, String letters, boolean bytewise, CaseRules rules) {
        assertThat(Locales.describe("x", provider, order, letters, true))
                .isEqualTo(new Collation("x", true, bytewise, rules));
    }

    private static DatabaseSchema readAfter(String database, String sql) throws SQLException {
        try (Connection connection = POSTGRES.connect(database);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return LiveCatalog.read(connection);
        }
    }
}
