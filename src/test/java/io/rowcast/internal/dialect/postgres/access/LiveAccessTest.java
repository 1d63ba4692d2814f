package io.rowcast.internal.dialect.postgres.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.catalog.TableAccess;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.postgres.catalog.LiveCatalog;
import io.rowcast.internal.dialect.postgres.ddl.DdlCatalog;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test changes the database within a transaction, which is never committed. */
class LiveAccessTest {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();
    private static final String SCRIPT = """
            create role live_ann; create role live_staff; create role live_owner; create role live_other noinherit;
            grant live_staff to live_ann;
            create schema auth; grant usage on schema auth to public;
            create table docs (id int primary key, owner text, team int, due timestamptz);
            create table members (team int, who text);
            create table active (who text);
            create table audits (who text);
            create table plain (id int, secret text);
            create view active_view as select who from active;
            alter view active_view owner to live_owner;
            create function auth.claim() returns text language sql as $$ select current_setting('app.user', true); $$;
            create function auth.uid() returns varchar(3) language sql as $$ select auth.claim() -- who
            $$;
            create function level() returns int return 1;
            create function audited(who text) returns bool language plpgsql security definer
                as $$ begin return exists(select from audits a where a.who = $1); end $$;
            create function unused() returns int return 1;
            grant select on docs, members, active_view to live_staff;
            grant select on active to live_owner;
            grant select (id) on plain to live_ann;
            alter table docs enable row level security;
            alter table members enable row level security;
            create policy own on docs using (owner = auth.uid()) with check (exists(select from plain));
            create policy team on docs for select to live_staff using (team in (select team from members));
            create policy due on docs as restrictive using (due > '2020-01-01 00:00+00' and id > level());
            create policy mine on members using (who in (select who from active_view) or audited(who));
            """;

    private static String database;
    private static DatabaseSchema schema;

    private Connection connection;

    @BeforeAll
    static void create() throws SQLException {
        database = POSTGRES.createDatabase();
        POSTGRES.execute(database, SCRIPT);
        try (Connection connection = POSTGRES.connect(database)) {
            schema = LiveCatalog.read(connection);
        }
    }

    @BeforeEach
    void begin() throws SQLException {
        connection = POSTGRES.connect(database);
        connection.setAutoCommit(false);
    }

    @AfterEach
    void end() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
        connection.close();
    }

    @Test
    void ruleHoldsWhatThePoliciesInvolveAtAnyDepth() throws SQLException {
        RowRule rule = access("docs").rule();

        assertThat(rule.permissive())
                .containsExactly("(owner = (auth.uid())::text)", "(team IN ( SELECT members.team\n   FROM members))");
        assertThat(rule.restrictive())
                .containsExactly("((due > '2020-01-01 00:00:00+00'::timestamp with time zone) AND (id > level()))");
        assertThat(rule.tables())
                .extracting(QualifiedName::name)
                .containsExactly("active", "active_view", "audits", "members");
        assertThat(rule.functions())
                .containsExactly(
                        function("auth", "claim", "SELECT current_setting('app.user', true)", "text"),
                        function("auth", "uid", "SELECT auth.claim()", "character varying"),
                        function("public", "audited", null, "boolean"),
                        function("public", "level", "SELECT 1", "integer"));
        assertThat(rule.obstacle()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create or replace function audited(who text) returns bool language plpgsql security definer"
                        + " as $$ begin return not exists(select from audits a where a.who = $1); end $$",
                "create or replace function auth.claim() returns text language sql as $$ select 'x' $$",
                "alter function audited set app.x = 1",
                "alter function audited owner to live_owner",
                "revoke execute on function audited from public",
                "revoke usage on schema auth from public",
                "create or replace view active_view as select who from active where who > 'a'",
                "alter view active_view owner to postgres",
                "revoke select on active from live_owner",
                "revoke select on active_view from live_staff",
                "alter table active enable row level security",
                "alter policy mine on members using (who in (select who from active_view) and audited(who))",
                "alter table members owner to live_staff",
                "alter role live_ann bypassrls",
                "revoke live_staff from live_ann"
            })
    void changeToWhatARoleReadsIsSeen(String change) throws SQLException {
        AccessModel model = read();
        String access = access("docs").toString();
        run(change);

        assertThat(read()).isNotEqualTo(model);
        assertThat(access("docs").toString()).isNotEqualTo(access);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create or replace function unused() returns int return 2",
                "create  or  replace  view active_view as  select   who from active",
                "grant insert, update on docs to live_other",
                "grant select on plain to live_other; revoke select on plain from live_other",
                "grant live_staff to live_other",
                "alter policy own on docs rename to renamed",
                "alter policy own on docs with check (false)",
                "create policy idle on plain using (false)",
                "create policy writes on docs for update using (false)",
                "create temp table members (id int); create index on docs (team); analyze docs",
                "alter role live_ann login connection limit 3",
                "set search_path = auth; set timezone = 'Asia/Tokyo'; set quote_all_identifiers = on",
                "set role live_other"
            })
    void otherChangeLeavesTheModelEqual(String change) throws SQLException {
        AccessModel model = read();
        run(change);

        assertThat(read()).isEqualTo(model).hasSameHashCodeAs(model);
    }

    @Test
    void membershipWithoutInheritanceCountsOnceAPolicyAsksForIt() throws SQLException {
        run(
                "grant select on docs to live_other; create policy asks on docs using (pg_has_role('live_staff', 'member'))");
        TableAccess before = read().access("live_other", table("docs"));
        run("grant live_staff to live_other");

        assertThat(read().access("live_other", table("docs"))).isNotEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            create operator === (function = int4eq, leftarg = int, rightarg = int); alter policy own on docs using (id === 1) | operator
            create function f(int) returns uuid return null::uuid; create cast (int as uuid) with function f(int); alter policy own on docs using (id::uuid is null) | cast
            create domain small as int check (value < 9); alter policy own on docs using (id::small = 1) | domain
            alter policy own on docs using (owner in (select rolname from pg_roles)) | system catalog
            alter policy mine on members using (team in (select team from docs)) | leads back
            revoke select on members from live_staff; grant select (who) on members to live_staff | GRANT SELECT ON "public"."members" TO "live_ann"
            """)
    void whatTheTextDoesNotTellIsAnObstacle(String change, String reason) throws SQLException {
        run(change);

        assertThat(access("docs").rule().obstacle()).contains(reason);
    }

    @Test
    void viewHasTheRulesOfItsOwnerOrItsInvoker() throws SQLException {
        run("create view seen as select id from docs; grant select on seen to live_ann");
        TableDefinition view = LiveCatalog.read(connection).table(null, "seen").orElseThrow();

        assertThat(read().hasRowSecurity(view.name())).isTrue();
        assertThat(read().hasRowSecurity(table("active_view").name())).isFalse();
        assertThat(read().access("live_ann", view).rule()).isNull();
        run("alter view seen owner to live_staff");
        assertThat(read().access("live_ann", view).rule().tables())
                .contains(table("members").name());
    }

    @Test
    void grantsFollowTheNamesOfColumns() throws SQLException {
        assertThat(access("plain").columns()).containsExactly(0);
        run("alter table plain drop id, add id int; grant select (secret) on plain to live_ann");
        assertThat(access("plain").columns()).containsExactly(1);
        run("alter table plain rename secret to other");
        assertThat(access("plain").denial()).isNotNull();
    }

    @Test
    void denialNamesTheGrantThatMendsIt() throws SQLException {
        run("revoke usage on schema public from public");
        String denial = access("audits").denial();
        run(denial.substring(denial.indexOf("GRANT")));

        assertThat(access("audits")).isEqualTo(new TableAccess(null, List.of(0), null, ""));
        assertThat(read().access("public", table("docs")).denial()).contains("does not exist", "GRANT SELECT");
        run("drop table plain cascade");
        assertThat(access("plain").denial()).contains("does not exist", "GRANT SELECT");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void connectionIsLeftAsItWasAlsoAfterAFailure(boolean autoCommit) throws SQLException {
        connection.setAutoCommit(autoCommit);
        run("set search_path = auth; set role live_other");
        String settings = "select string_agg(name || setting, ',' order by name) from pg_settings";
        String before = ask(settings);
        read();
        run("reset role; create schema closed; set role live_other");
        DatabaseSchema closed = DdlCatalog.read("set search_path = closed");

        assertThatThrownBy(() -> LiveAccess.read(connection, closed)).hasMessageContaining("GRANT USAGE");
        assertThat(ask(settings)).isEqualTo(before);
        assertThat(connection.getAutoCommit()).isEqualTo(autoCommit);
        run("reset role; drop schema closed");
    }

    private static RowRule.Function function(String schema, String name, String body, String type) {
        return new RowRule.Function(new QualifiedName(schema, name), schema.equals("public"), body, type);
    }

    private static TableDefinition table(String name) {
        return schema.table(null, name).orElseThrow();
    }

    private TableAccess access(String table) throws SQLException {
        return read().access("live_ann", table(table));
    }

    private AccessModel read() throws SQLException {
        return LiveAccess.read(connection, schema);
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private String ask(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        }
    }
}
