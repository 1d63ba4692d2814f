package io.rowcast.internal.dialect.postgres.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.postgres.ddl.DdlCatalog;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import io.rowcast.throwaway.PostgresPrograms;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server is the oracle: reading a script, or its dump, must give what running it gives. */
class CatalogAgreementTest {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();

    @ParameterizedTest
    @ValueSource(strings = {"definitions.sql", "migrations.sql"})
    void scriptReadsAsTheServerRunsIt(String file) throws Exception {
        String script = script(file);
        DatabaseSchema live = live(run(script));

        assertAgree(DdlCatalog.read(script), live);
        assertAgree(DdlCatalog.read("\uFEFF" + script.replace("\n", "\r\n")), live);
    }

    @ParameterizedTest
    @CsvSource({"definitions.sql, --schema-only", "definitions.sql, --clean", "migrations.sql, --schema-only"})
    void dumpReadsAsTheDatabaseItCameFrom(String file, String option) throws Exception {
        Optional<Path> pgDump = PostgresPrograms.installed("pg_dump");
        assumeTrue(pgDump.isPresent() || "true".equals(System.getenv("CI")), "pg_dump is not installed");
        String database = run(script(file));
        POSTGRES.execute(
                database, "create procedure sign_of(a int) begin atomic select case when a > 0 then 1 end; end");
        Process process = new ProcessBuilder(
                        pgDump.orElseThrow().toString(),
                        option,
                        "--encoding=UTF8",
                        POSTGRES.url(database).substring("jdbc:".length()))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String dump = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).isZero();
        assertAgree(DdlCatalog.read(dump), live(database));
    }

    @Test
    void theAgreedAnswerIsTheRightOne() throws Exception {
        DatabaseSchema live = live(run(script("definitions.sql")));
        TableDefinition lines = live.table("Odd \"Schema\"", "Order; Lines").orElseThrow();

        assertThat(lines.key()).containsExactly(1, 0);
        assertThat(lines.columns())
                .contains(
                        new ColumnDefinition("ÉtÉ", SqlType.INTEGER, false, false, null),
                        new ColumnDefinition("twice", SqlType.BIGINT, true, true, "(\"Line No\" * 2)"),
                        new ColumnDefinition(
                                "tags", SqlType.arrayOf(SqlType.TEXT.withCollation(Collation.C)), false, false, null));
        assertThat(live.table("shop", "events_a0").orElseThrow().partitionRoot())
                .hasToString("public.events");
        assertThat(live.table(null, "swappable").orElseThrow().key()).isEmpty();
        assertThat(live.tables().values())
                .filteredOn(table -> table.inexactReason() != null)
                .extracting(table -> table.name().name())
                .containsExactlyInAnyOrder(
                        "animal", "pet", "scratch", "named", "counted", "remote", "mixed", "mixed_1");
    }

    @Test
    void collationsOfTheServerAreWhatTheirNamesSuggest() throws Exception {
        Map<String, Collation> live =
                new HashMap<>(live(POSTGRES.createDatabase()).collations());
        live.remove("default");

        assertThat(live).containsKey("POSIX");
        live.forEach((name, collation) -> assertThat(Locales.predefined(name)).isEqualTo(collation));
    }

    private static void assertAgree(DatabaseSchema read, DatabaseSchema live) {
        assertThat(read.tables().keySet())
                .containsExactlyInAnyOrderElementsOf(live.tables().keySet());
        live.tables().forEach((name, expected) -> {
            TableDefinition actual = read.tables().get(name);
            assertThat(actual)
                    .as("%s", name)
                    .usingRecursiveComparison()
                    .ignoringFieldsMatchingRegexes(
                            String.valueOf(expected.inexactReason()).endsWith("view") ? "columns" : "",
                            // The server respells it. GeneratedColumnsTest compares what the two compute.
                            "columns.*expression")
                    .isEqualTo(expected);
        });
        assertThat(read.types()).isEqualTo(live.types());
        assertThat(read.searchPath()).isEqualTo(live.searchPath());
        assertThat(read.collations().get("copied")).isEqualTo(live.collations().get("copied"));
    }

    static String script(String file) throws IOException {
        try (InputStream in = CatalogAgreementTest.class.getResourceAsStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static String run(String script) {
        String database = POSTGRES.createDatabase();
        POSTGRES.execute(database, script);
        return database;
    }

    private static DatabaseSchema live(String database) throws SQLException {
        try (Connection connection = POSTGRES.connect(database)) {
            return LiveCatalog.read(connection);
        }
    }
}
