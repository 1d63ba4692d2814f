package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Tickets in a real database, and the means to give them read rules that it does not know. */
abstract class RuledTickets {
    private static final String DDL = """
            create table projects (id int primary key, lead text);
            create table members (project int, member text, primary key (project, member));
            create table tickets (id int primary key, owner text, project int, title text, points int, due timestamp,
                                  body text);
            alter table tickets alter body set storage external;
            create table notes (id int primary key, tenant text, owner text, text text);
            create table events (id int primary key, owner text) partition by range (id);
            create table events_low partition of events for values from (0) to (100);
            create view all_tickets as select * from tickets;
            create view all_projects as select * from projects;
            create function ticket_count() returns bigint language sql stable as 'select count(*) from tickets';
            alter table notes enable row level security;
            create policy own on notes using (tenant = current_setting('app.tenant', true));
            do $$ begin create role application_rules; create role application_rules_all;
                exception when duplicate_object then null; end $$;
            grant select on all tables in schema public to application_rules_all;
            grant select on notes to application_rules;
            grant select (id, owner, title) on tickets to application_rules;
            """;

    static final Caller GRANTED = Caller.of("application_rules_all").with("app.user", "ann");
    static final String OWNED = "select * from tickets where owner = :me";
    static final String SHARED =
            "select * from tickets t where t.owner = :me or t.project in (select project from members where member = :me)";

    static SampleDatabase database;
    static Connection connection;
    private static ChangeLog log;
    static AccessRules open;
    static Table tickets;

    RuledEngine ruled;

    @BeforeAll
    static void create() throws SQLException {
        database = new SampleDatabase("UTC", DDL);
        connection = database.connect();
        log = new ChangeLog(database);
        open = AccessRules.read(database.catalog(), database.connection());
        tickets = database.catalog().table("tickets");
    }

    @AfterAll
    static void drop() throws SQLException {
        log.close();
        database.close();
    }

    @BeforeEach
    void fill() throws SQLException {
        database.execute("""
                alter table tickets replica identity full; alter table projects replica identity full;
                alter table notes replica identity full;
                truncate tickets, members, projects, notes;
                insert into projects values (1, 'ann'), (2, 'bob'), (3, null);
                insert into members values (2, 'ann'), (3, 'bob');
                insert into notes values (1, 'a', 'ann', 'both'), (2, 'b', 'ann', 'rule'), (3, 'a', 'bob', 'policy');
                insert into tickets select i, (array['ann', 'bob', null])[i % 3 + 1], i % 4, 't' || i, i % 7,
                    timestamp '2024-01-01' + i * interval '7 hours', repeat('b', 3000 + i) from generate_series(1, 12) i;
                insert into tickets values (99, 'eve', 9, 'hidden', 1, '2024-01-01', 'hidden'),
                                           (98, 'eve', 9, 'hidden', 6, '2024-01-01', 'hidden')""");
        log.next();
        ruled = new RuledEngine(database, connection, EngineSettings.defaults());
    }

    void write(String sql) throws SQLException {
        database.execute(sql);
        ruled.dispatch(log.next());
    }

    /** A WITH query hides the table from the query, and not from the rule. */
    static String oracle(String rule, String user, String sql) {
        String ids = rule.replaceFirst("select \\S+", "select " + (rule.contains("tickets t") ? "t.id" : "id"));
        return "with tickets as (select * from tickets where id in (" + ids.replace(":me", "'" + user + "'")
                + ")) select * from ("
                + sql.replace("public.", "")
                        .replace(
                                "tumble(tickets, due, '1 day')",
                                "(select date_trunc('day', due) as window_start from tickets) w")
                + ") q";
    }

    static Function<Caller, Query> rule(String sql) {
        return caller -> Query.named(sql, Map.of("me", caller.settings().get("app.user")));
    }

    static AccessRules rules(String sql) {
        return open.withRule(tickets, rule(sql));
    }

    static Caller user(String name) {
        return new Caller(null, Map.of("app.user", name));
    }

    static Request request(String id, String sql, String user, AccessRules rules) {
        return request(id, sql, user(user), rules);
    }

    static Request request(String id, String sql, Caller caller, AccessRules rules) {
        return Request.of(id, Query.of(sql))
                .withId(id)
                .as(caller, rules)
                .withSnapshot()
                .allowReread();
    }

    static void assertDenied(ThrowingCallable call, String reason) {
        assertThatThrownBy(call).isInstanceOfSatisfying(RowcastException.class, refusal -> {
            assertThat(refusal.detail()).contains(reason);
            assertThat(refusal.code()).isEqualTo("ACCESS_DENIED");
        });
    }
}
