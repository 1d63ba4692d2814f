package io.rowcast.spring.oracle;

import io.rowcast.Caller;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Callers, queries and random policies for the tables of {@code policies.sql}. */
final class Policies {
    static final String WINDOWS = "tumble(docs, at, '1 hour')";

    /** By user name. */
    static final Map<String, Caller> CALLERS = new TreeMap<>(Map.of(
            "ann", caller("oracle_app", "oracle_ann", "red,oracle_bob"),
            "bob", caller("oracle_app", "oracle_bob", "red,blue"),
            "unset", Caller.of("oracle_app"),
            "heir", caller("oracle_ann", "oracle_ann", "green"),
            "outsider", caller("oracle_bob", "cy", ""),
            "keeper", caller("oracle_keeper", "cy", "blue")));

    /** By name. Each has the parameter {@code least}, and none leaves the database a choice of rows. */
    static final Map<String, String> QUERIES = new TreeMap<>(Map.of(
            "rows", "select id, owner, n, mark from docs where n >= :least",
            "unkeyed", "select team, mark from docs where n >= :least",
            "totals", "select owner, count(*) as docs, sum(n) as total from docs where n >= :least group by owner",
            "keys", "select mark, count(*) as docs from docs where n >= :least group by mark",
            "hours",
                    "select window_start, count(*) as docs from " + WINDOWS
                            + " where n >= :least group by window_start",
            "join",
                    "select p.id, p.mark, d.mark as doc from projects p left join docs d on d.project = p.id and n >= :least",
            "people",
                    "select person, max(d.mark) as latest from members join docs d using (project) where n >= :least group by person",
            "top", "select id, mark from docs where n >= :least order by n desc, id limit 3",
            "distinct", "select distinct owner, team from docs where n >= :least",
            "union", "select mark from docs where n >= :least union select mark from members"));

    private static final List<String> IDENTITIES = List.of(
            "owner = current_setting('app.user', true)",
            "owner = me() or open and n = 6",
            "owner = current_user or owner = me()",
            "team = any (my_teams())",
            "owner = me() or owner = any (my_teams())");
    private static final List<String> MEMBERSHIPS = List.of(
            "project in (select project from members where person = me())",
            "owner = me() or project in (select project from members where active and person = any (my_teams()))",
            "exists (select from members m where m.project = docs.project and m.person in (me(), current_user))",
            "project in (select id from projects where lead = me())");
    private static final List<String> UNCLASSIFIABLE = List.of(
            "owner = scripted()",
            "exists (select from members m where m.project = docs.project and m.person = docs.owner and m.active)");

    private Policies() {}

    /**
     * Replaces all policies. The owner of the tables and those who inherit from the staff get rules of their own, so that each
     * kind of rule has a caller.
     */
    static String generate(Dice dice, boolean memberships) {
        return """
                drop policy if exists anybody on docs; drop policy if exists staff on docs; drop policy if exists keeper on docs;
                drop policy if exists limited on docs;
                drop policy if exists anybody on projects; drop policy if exists anybody on members;
                create policy anybody on docs using (%s);
                create policy staff on docs for select to oracle_staff using (%s);
                create policy keeper on docs to oracle_keeper using (%s);
                create policy limited on docs as restrictive to %s using (%s);
                create policy anybody on projects using (%s);
                create policy anybody on members using (%s);
                alter table docs %s row level security; alter table members %s row level security;
                """.formatted(
                        dice.pick(memberships ? MEMBERSHIPS : IDENTITIES),
                        dice.pick(memberships ? UNCLASSIFIABLE : MEMBERSHIPS),
                        dice.pick(memberships ? IDENTITIES : UNCLASSIFIABLE),
                        dice.pick("public", "oracle_app", "oracle_staff"),
                        dice.pick("n <> 3", "team is not null", "open or owner = me()"),
                        dice.pick("true", "open or lead = me()", "lead = me()"),
                        dice.pick("true", "active", "person = me() or person = any (my_teams())"),
                        dice.pick("force", "force", "no force"),
                        dice.pick("force", "no force"));
    }

    private static Caller caller(String role, String user, String teams) {
        return Caller.of(role).with("app.user", user).with("app.teams", teams);
    }
}
