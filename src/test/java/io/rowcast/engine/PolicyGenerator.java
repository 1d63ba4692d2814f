package io.rowcast.engine;

import io.rowcast.Caller;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Roles, callers, and random policies and grants. Roles belong to the whole server, so each {@code @} becomes a prefix. */
final class PolicyGenerator {
    static final List<String> TABLES = List.of("docs", "projects", "members", "notes", "admins");

    private static final AtomicInteger RUNS = new AtomicInteger();
    private static final String ME = "current_setting('app.user', true)";
    private static final String TEAMS = "string_to_array(current_setting('app.teams', true), ',')";
    private static final String MINE = "(select project from members where person = " + ME + ")";
    private static final String IS_ADMIN = "exists (select from admins a where a.person = me())";
    private static final List<String> PLAIN = List.of("open", "n > 2", "team is not null", "body < 'Y'", "true");
    private static final List<String> IDENTITIES = List.of(
            "owner = " + ME,
            "owner = me()",
            "owner = current_user",
            "owner is not distinct from " + ME,
            "tenant = nullif(current_setting('app.tenant', true), '')::int",
            "team = any (" + TEAMS + ")",
            "owner = any (" + TEAMS + ")");
    private static final List<String> MEMBERSHIPS = List.of(
            "project in " + MINE,
            "project in (select project from members where active and (person = me() or person = any (" + TEAMS + ")))",
            "exists (select from members m where m.project = docs.project and m.person = current_user)",
            "project in (select id from projects where lead = me())",
            "exists (select from members m join projects p on p.id = m.project"
                    + " where p.tenant = docs.tenant and m.person = me() and p.open)",
            IS_ADMIN);
    private static final List<String> UNCLASSIFIABLE = List.of(
            "project not in (select project from members where person = me() and project is not null)",
            "exists (select from members m where m.project = docs.project and m.person = docs.owner)",
            "owner = scripted()",
            "project in (select my_projects())",
            "is_admin()");
    private static final Map<String, List<String>> OF_OTHER_TABLES = Map.of(
            "projects", List.of("open", "true", "lead = me()", "id in " + MINE, "lead = scripted()"),
            "members", List.of("active", "true", "person = me()", "person = any (" + TEAMS + ")", IS_ADMIN),
            "notes", List.of("owner = me()", "owner = current_user", "doc in (select id from docs)", IS_ADMIN),
            "admins", List.of("true", "person = me()"));

    private final Random random;
    private final String prefix = "run" + RUNS.incrementAndGet() + "_";

    PolicyGenerator(Random random) {
        this.random = random;
    }

    String named(String text) {
        return text.replace("@", prefix);
    }

    /** Each row version has a mark of its own. */
    String ddl(boolean partialOldRows) {
        String tables = """
                create role @staff; create role @ann in role @staff; create role @bob noinherit in role @staff;
                create role @app; create role @keeper; create role @auditor bypassrls;
                create table beat (id int primary key); insert into beat values (1);
                create sequence marks;
                create table docs (id int primary key, owner text, team text, tenant int, project int, open bool, n int,
                    at timestamptz, divisor int default 1, body text collate "C");
                alter table docs alter body set storage external;
                create table projects (id int primary key, lead text, tenant int, open bool);
                create table members (id int primary key, person text, project int, active bool);
                create table notes (doc int, owner text);
                create table admins (person text primary key);
                create function me() returns text language sql stable as $$ select current_setting('app.user', true) $$;
                create function scripted() returns text language plpgsql stable as $$ begin return me(); end $$;
                create function is_admin() returns bool language sql stable
                    as $$ select exists (select from admins where person = me()) $$;
                create function my_projects() returns setof int language sql stable security definer
                    as $$ select project from members where person = me() $$;
                """;
        return named(tables)
                + TABLES.stream()
                        .map(table -> named("""
                                alter table %1$s add mark text collate "C" default '<' || nextval('marks') || '>',
                                    owner to @keeper, replica identity %2$s;
                                grant select on %1$s to public;
                                """.formatted(
                                                table, partialOldRows && !table.equals("notes") ? "default" : "full"))
                                + policiesOf(table))
                        .collect(Collectors.joining());
    }

    List<Caller> callers() {
        return List.of(
                caller("@app", "@ann", "red,@bob", "1"),
                caller("@app", "@bob", "red,blue", "1"),
                caller("@app", "@cy", "red,blue", "2"),
                Caller.of(named("@app")),
                caller("@ann", "@ann", "red,@bob", "1"),
                caller("@bob", "@bob", "", "2"),
                random.nextBoolean() ? Caller.of(named("@ann")) : caller("@auditor", "@cy", "blue", ""),
                caller("@keeper", "@cy", "green", "0"));
    }

    /** Statements that may change what somebody sees, and no row. */
    String change() {
        String table = random.nextBoolean() ? "docs" : pick(TABLES);
        return named(
                switch (random.nextInt(10)) {
                    case 0, 1 -> (random.nextBoolean() ? "grant @staff to " : "revoke @staff from ") + "@app, @ann";
                    case 2 -> (random.nextBoolean() ? "grant @staff to " : "revoke @staff from ") + "@ann";
                    case 3 -> "alter role @ann " + pick(List.of("bypassrls", "nobypassrls"));
                    case 4 ->
                        "revoke select on docs from public; grant select (%s, team, tenant, project, open, at, divisor, mark)"
                                        .formatted(pick(List.of("id, owner, n", "id, n, body", "owner, n, body")))
                                + " on docs to public";
                    case 5 -> "grant select on docs to public";
                    default -> policiesOf(table);
                });
    }

    private String policiesOf(String table) {
        boolean isDocs = table.equals("docs");
        int permissive = random.nextInt(12) == 0 ? 0 : 1 + random.nextInt(isDocs ? 3 : 2);
        int restrictive = random.nextInt(isDocs ? 3 : 8) == 0 ? 1 : 0;
        StringBuilder sql = new StringBuilder("alter table %s %s row level security, %s row level security;"
                .formatted(
                        table,
                        isDocs || random.nextInt(table.equals("notes") ? 8 : 2) > 0 ? "enable" : "disable",
                        random.nextBoolean() ? "force" : "no force"));
        IntStream.range(0, 4).forEach(i -> sql.append("drop policy if exists p%d on %s;".formatted(i, table)));
        for (int i = 0; i < permissive + restrictive; i++) {
            sql.append("create policy p%d on %s as %s for %s to %s using (%s);"
                    .formatted(
                            i,
                            table,
                            i < permissive ? "permissive" : "restrictive",
                            i == 0 ? "select" : pick(List.of("select", "all", "all", "select", "update")),
                            i == 0 ? "public" : pick(List.of("public", "@staff", "@app", "@bob, @keeper")),
                            isDocs ? condition(i == 0) : pick(OF_OTHER_TABLES.get(table))));
        }
        return named(sql.toString());
    }

    /** The first policy is everybody's, so it stays in the engine. */
    private String condition(boolean first) {
        if (!first && random.nextInt(4) == 0) {
            return pick(UNCLASSIFIABLE);
        }
        String term = pick(random.nextInt(5) < 2 ? MEMBERSHIPS : IDENTITIES);
        return random.nextBoolean()
                ? term
                : term
                        + (random.nextBoolean() ? " and " : " or ")
                        + pick(pick(List.of(PLAIN, IDENTITIES, MEMBERSHIPS)));
    }

    private Caller caller(String role, String user, String teams, String tenant) {
        return Caller.of(named(role), Map.of("app.user", named(user), "app.teams", named(teams), "app.tenant", tenant));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
