package io.rowcast.internal.dialect.postgres.access;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.engine.AccessRules;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.catalog.TableAccess;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlScanner;
import io.rowcast.internal.dialect.postgres.ddl.DdlCatalog;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.throwaway.PostgresPrograms;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.SqlAnswers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The server is the oracle: reading a script, or its dump, must give each role what running it gives. */
class DdlAccessTest {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();
    private static final String SCRIPT = resource("tickets.sql");
    private static final PostgresDialect DIALECT = new PostgresDialect();

    private static String database;
    private static Connection connection;
    private static Map<String, String> unchanged;

    @BeforeAll
    static void create() throws SQLException {
        database = POSTGRES.createDatabase();
        connection = POSTGRES.connect(database);
        run(SCRIPT);
        run("set app.\"user\" = 'ann'; set app.tenant = '1'");
        connection.setAutoCommit(false);
        DatabaseSchema schema = DIALECT.read(connection);
        unchanged = describe(LiveAccess.read(connection, schema), schema);
    }

    @AfterEach
    void undo() throws SQLException {
        connection.rollback();
    }

    @AfterAll
    static void close() throws SQLException {
        connection.close();
    }

    static Stream<String> followed() {
        return resource("followed.txt").lines().filter(line -> !line.startsWith("#"));
    }

    @Test
    void scriptReadsAsTheServerRunsIt() throws SQLException {
        DatabaseSchema schema = DdlCatalog.read(SCRIPT);

        assertThat(withoutViews(describe(DdlAccess.read(SCRIPT, schema), schema)))
                .isEqualTo(withoutViews(unchanged));
        assertThat(unchanged)
                .containsEntry("Ddl Bob public.tickets", "denied")
                .containsEntry("ddl_ann public.notes", "[0, 1]")
                .containsEntry("ddl_owner public.tickets", "[0, 1, 2, 3, 4]")
                .hasEntrySatisfying(
                        "ddl_lead public.tickets", seen -> assertThat(seen).contains("folded 2 1"))
                .hasEntrySatisfying("ddl_owner hr.pay", seen -> assertThat(seen).contains("reread 1 0"));
    }

    @ParameterizedTest
    @MethodSource("followed")
    void laterStatementsAreFollowed(String statements) throws SQLException {
        run(statements + "; reset role");
        DatabaseSchema schema = DIALECT.read(connection);
        Map<String, String> live = describe(LiveAccess.read(connection, schema), schema);

        assertAgree(describe(DdlAccess.read(SCRIPT + statements, schema), schema), live);
        assertThat(live).isNotEqualTo(unchanged);
    }

    @Test
    void newerSyntaxIsFollowed() throws SQLException {
        DatabaseSchema schema = DIALECT.read(connection);
        AccessModel model = DdlAccess.read(SCRIPT + """
                grant ddl_staff to "Ddl Bob" with inherit true, set false granted by current_user;
                revoke inherit option for ddl_ann from ddl_lead;
                create view invoked with (security_invoker = on) as select id from tickets;
                drop view open_tickets;
                alter view invoked rename to open_tickets;
                grant select on open_tickets to ddl_staff""", schema);

        assertThat(describe(model, schema))
                .containsEntry("Ddl Bob public.tickets", unchanged.get("ddl_ann public.tickets"))
                .containsEntry("ddl_lead public.tickets", "denied")
                .containsEntry("ddl_auditor public.open_tickets", "[0]")
                .hasEntrySatisfying(
                        "ddl_ann public.open_tickets", seen -> assertThat(seen).contains("reread"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--schema-only", "--clean", "--quote-all-identifiers", "--create"})
    void dumpReadsAsTheDatabaseItCameFrom(String option) throws Exception {
        String url = POSTGRES.url(database).substring("jdbc:".length());
        String dump = output("pg_dumpall", "--roles-only", "--dbname=" + url) + output("pg_dump", option, url);
        DatabaseSchema live = DIALECT.read(connection);
        DatabaseSchema dumped = DdlCatalog.read(dump);

        assertAgree(describe(DdlAccess.read(dump, live), live), unchanged);
        assertAgree(withoutViews(describe(DdlAccess.read(dump, dumped), dumped)), withoutViews(unchanged));
    }

    @Test
    void scriptMayTakeTheCatalogsTablesForGranted() {
        Catalog catalog = Catalog.fromDdl("create table a (id int primary key, who text); create table b (id int)");
        AccessRules rules = AccessRules.fromDdl(catalog, """
                create role reader; grant select on a to reader;
                alter table a enable row level security;
                create policy own on a using (who = current_setting('app.user', true))""");
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        Caller ann = Caller.of("reader").with("app.user", "ann");
        Registration registration =
                engine.register(Request.of("ann", Query.of("select id from a")).as(ann, rules));

        assertThat(registration.isRuleFolded()).isTrue();
        assertThat(BRIDGE.filters(rules, "reader", catalog.table("a"))).isTrue();
        assertThat(BRIDGE.isProtected(rules, catalog.table("b"))).isFalse();
        assertThatThrownBy(() -> engine.register(
                        Request.of("ann", Query.of("select id from b")).as(ann, rules)))
                .hasMessageContainingAll("ACCESS_DENIED", "GRANT SELECT");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            do $$ begin execute 'gr' 'ant select on notes to public'; end $$ | this DO block
            do $$ begin create role x; grant ddl_staff to x; end $$ | this DO block
            do $$ begin if not exists (select from pg_roles where rolname = 'ddl_ann') then create role x; end if; end $$ | this DO block
            create procedure p() as 'drop policy own on tickets' language sql; create function f() returns void as 'call p()' language sql; select f() | a function that it calls
            create function f() returns event_trigger as $$ begin execute 'x'; end $$ language plpgsql; create event trigger e on ddl_command_end execute function f(); create table t () | an event trigger
            update pg_catalog.pg_class set relrowsecurity = true | this statement
            select set_config('role', 'ddl_ann', false) | this statement
            set local role ddl_ann | SET LOCAL
            set standard_conforming_strings = off | standard_conforming_strings
            set role ddl_ann; revoke select on tickets from ddl_staff | grant option
            create schema ddl_ann; set role ddl_ann; create table t () | needs a schema
            grant unheard_of to ddl_ann | no earlier statement creates role unheard_of
            create role ddl_ann | defined twice
            create role x passwd 'hunter2' | an option of role x
            alter default privileges for role postgres revoke execute on functions from public; create function f() returns int return 1 | SET ROLE
            alter table tikets enable row level security | has table tikets
            alter table notes enable row security | ROW LEVEL SECURITY
            alter table notes enable row level security create policy p on notes using (true) | the end of this ALTER TABLE
            create policy p on tikets using (true) | has table tikets
            create policy own on tickets using (true) | defined twice
            create policy p on tickets for select as restrictive using (false) | the end of this policy
            create policy p on tickets to pg_database_owner using (false) | pg_database_owner
            alter policy onw on tickets using (false) | creates policy onw
            drop policy onw on tickets | creates policy onw
            revoke selct on tickets from ddl_staff | the privilege selct
            grant select (nothing) on notes to ddl_ann | no column 'nothing'
            alter table tickets rename owner to author | policy own of public.tickets
            alter table tickets drop tenant cascade | of public.tickets
            alter table members add stage stage | policy By team
            alter table members rename to crew | policy By team
            drop function tenant() cascade; create function tenant() returns int return 1 | policy same_tenant
            alter function tenant rename to customer | policy same_tenant
            alter type stage rename value 'open' to 'new' | function public.first_stage()
            drop schema auth cascade | DROP with CASCADE
            """)
    void whatIsNotUnderstoodIsRefused(String statements, String reason) {
        DatabaseSchema schema = DdlCatalog.read(SCRIPT);

        assertThatThrownBy(() -> DdlAccess.read(SCRIPT + statements, schema))
                .isInstanceOf(RowcastException.class)
                .hasMessageContainingAll("INVALID_DDL", "line ", reason)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            create operator = (function = f, leftarg = text, rightarg = varchar) | operator or cast
            create cast (varchar as int) with function f(varchar) as implicit | operator or cast
            set time zone 'Asia/Tokyo'; alter policy own on tickets using (true) | SET timezone
            create function pi() returns int return 3; alter policy own on tickets using (team = pi()) | built-in function
            """)
    void whatOnlyTheServerCanTellIsLeftToIt(String statements, String reason) {
        DatabaseSchema schema = DdlCatalog.read(SCRIPT);
        TableDefinition tickets = schema.table(null, "tickets").orElseThrow();

        assertThat(DdlAccess.read(SCRIPT + statements, schema)
                        .access("ddl_ann", tickets)
                        .rule()
                        .obstacle())
                .contains(reason);
    }

    @Test
    void builtInFunctionsWithoutArgumentsAreKnown() throws SQLException {
        assertThat(column("""
                select proname from pg_proc where pronamespace = 'pg_catalog'::regnamespace and pronargs = pronargdefaults
                and prorettype::regtype::text not in ('trigger', 'language_handler') and proname !~ '^binary_upgrade'""")).isNotEmpty().allMatch(Drafts::mayBeBuiltIn);
    }

    private static void assertAgree(Map<String, String> read, Map<String, String> live) {
        assertThat(read.keySet()).isEqualTo(live.keySet());
        live.forEach((key, expected) -> assertThat(read.get(key)).as(key).isEqualTo(expected));
    }

    /** What each role has of each table. Policies are spelled differently, so they are told by the rows that meet them. */
    private static Map<String, String> describe(AccessModel model, DatabaseSchema schema) throws SQLException {
        Map<String, String> described = new TreeMap<>();
        Analyzer analyzer = new Analyzer(DIALECT, schema);
        List<String> roles = column("select rolname from pg_roles where rolname ilike 'ddl%'");
        for (TableDefinition table : schema.tables().values()) {
            described.put(
                    "all " + table.name(),
                    model.hasRowSecurity(table.name()) + " " + model.tablesOfPolicies(table.name()));
            for (String role : roles) {
                TableAccess access = model.access(role, table);
                described.put(
                        role + " " + table.name(),
                        access.denial() != null
                                ? "denied"
                                : access.columns()
                                        + (access.rule() == null ? "" : describe(access.rule(), table, analyzer)));
            }
        }
        return described;
    }

    private static String describe(RowRule rule, TableDefinition table, Analyzer analyzer) throws SQLException {
        String tier = "folded";
        try {
            analyzer.fold(table, rule);
        } catch (RowcastException unfolded) {
            tier = "reread";
        }
        String any = Stream.concat(Stream.of("false"), rule.permissive().stream())
                .collect(Collectors.joining(") or (", "((", "))"));
        String all = rule.restrictive().stream()
                .map(policy -> " and (" + policy + ")")
                .collect(Collectors.joining());
        return " %s %d %d %s %s %s %s"
                .formatted(
                        tier,
                        rule.permissive().size(),
                        rule.restrictive().size(),
                        rule.obstacle(),
                        rule.tables(),
                        rule.functions().stream()
                                .map(function -> function.name() + " " + function.onSearchPath() + " "
                                        + (function.body() != null))
                                .toList(),
                        table.inexactReason() != null
                                ? ""
                                : column("select id from " + table.name() + " where " + any + all + " order by id"));
    }

    /** A view from DDL has no columns. */
    private static Map<String, String> withoutViews(Map<String, String> described) {
        Map<String, String> tables = new TreeMap<>(described);
        tables.keySet().removeIf(key -> key.endsWith("open_tickets") || key.endsWith("counted"));
        return tables;
    }

    private static String output(String program, String... arguments) throws Exception {
        Optional<Path> path = PostgresPrograms.installed(program);
        assumeTrue(path.isPresent() || "true".equals(System.getenv("CI")), program + " is not installed");
        List<String> command = new ArrayList<>(List.of(path.orElseThrow().toString(), "--encoding=UTF8"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).isZero();
        return output;
    }

    private static void run(String sql) throws SQLException {
        // The driver cannot split a script that has BEGIN ATOMIC in it.
        DdlScanner scanner = new DdlScanner(sql);
        try (Statement statement = connection.createStatement()) {
            for (DdlCursor next = scanner.nextStatement(); next != null; next = scanner.nextStatement()) {
                statement.execute(new SqlText(next.remaining()).sql());
            }
        }
    }

    private static List<String> column(String sql) throws SQLException {
        return SqlAnswers.column(connection, sql);
    }

    private static String resource(String file) {
        try (InputStream in = DdlAccessTest.class.getResourceAsStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
