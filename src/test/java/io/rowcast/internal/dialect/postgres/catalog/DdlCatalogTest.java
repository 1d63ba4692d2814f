package io.rowcast.internal.dialect.postgres.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.postgres.ddl.DdlCatalog;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DdlCatalogTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            create table u as select 1                         | CREATE TABLE AS
            select 1 into u                                    | SELECT INTO
            create table u of pair                             | CREATE TABLE OF
            create view v as select 1; create table u (like v) | view v
            do $$ begin alter table t add b int; end $$        | DO block
            rollback                                           | ROLLBACK
            \\i other.sql                                      | psql's \\i
            alter table t modify a text                        | 'modify a'
            alter table t drop b                               | no column 'b'
            alter table t add a text                           | two columns named 'a'
            alter table t add primary key (a)                  | two primary keys
            alter table t inherit t                            | inherit from itself
            alter table u add b int                            | creates table u
            create table t (b int)                             | defined twice
            create table u (a int b int)                       | expected a comma
            create table u (a int,)                            | expected a name
            create table u (a int) create table v (a int)      | expected ';'
            create table u (a varchar(0))                      | not valid for type
            create table u (a int                              | never closed
            create table u (a text default 'x)                 | never closed
            /* open                                            | never closed
            select $x$ open                                    | never closed
            select 1)                                          | closes nothing
            """)
    void refusesWithTheLineAndTheCause(String statement, String cause) {
        assertThatThrownBy(() -> DdlCatalog.read("create table t (\n a int primary key);\n" + statement))
                .hasMessageStartingWith("INVALID_DDL: line 3: ")
                .hasMessageContaining(cause);
    }

    @Test
    void passesOverWhatDefinesNothing() {
        DatabaseSchema schema = DdlCatalog.read("""
                \\connect shop
                create table t (a text);
                copy t from stdin;
                it's data; drop table t;
                \\.
                do $$ begin perform 1; end $$;
                a statement of the future;
                create table u (a geometry(Point, 4326))""");

        assertThat(schema.tables()).hasSize(2);
        assertThat(schema.table(null, "u").orElseThrow().columns().get(0).type().kind())
                .isEqualTo(TypeKind.OTHER);
    }

    @Test
    void lastSearchPathIsTheSessions() {
        assertThat(DdlCatalog.read("select set_config('search_path', '$user, \"Shop\", Public', false)")
                        .searchPath())
                .containsExactly("Shop", "public");
    }

    @Test
    void readsTheFormsOfNewerServers() {
        DatabaseSchema schema = DdlCatalog.read("""
                create table t (a numeric(3, -2) constraint sure not null, b int, c int generated always as (b), not null b);
                alter table t drop constraint sure, add not null c not valid""");

        assertThat(schema.table(null, "t").orElseThrow().columns())
                .containsExactly(
                        new ColumnDefinition("a", SqlType.NUMERIC.withModifiers(3, -2), true, false, null),
                        new ColumnDefinition("b", SqlType.INTEGER, false, false, null),
                        new ColumnDefinition("c", SqlType.INTEGER, true, true, "b"));
    }

    @Test
    void scriptCutOffAnywhereIsReadOrRefused() throws IOException {
        String script = CatalogAgreementTest.script("migrations.sql");
        for (int end = 0; end < script.length(); end += 7) {
            try {
                assertThat(DdlCatalog.read(script.substring(0, end)).searchPath())
                        .containsExactly("public");
            } catch (RowcastException refusal) {
                assertThat(refusal).hasMessageStartingWith("INVALID_DDL: line ");
            }
        }
    }
}
