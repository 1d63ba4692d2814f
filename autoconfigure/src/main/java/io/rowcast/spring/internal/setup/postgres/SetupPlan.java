package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The DDL that the watched tables still need: every replica identity, and only then the publication. */
final class SetupPlan {

    private final SqlSession session;
    private final Server server;
    private final String name;
    private final List<Step> steps = new ArrayList<>();
    private final List<Step> optionalSteps = new ArrayList<>();

    /** Only reads need these, so they are printed with the rest and fail no start by themselves. */
    private final Set<String> grants = new LinkedHashSet<>();

    private SetupPlan(SqlSession session, Server server, String name) {
        this.session = session;
        this.server = server;
        this.name = name;
    }

    /** The partial tables may keep the identity that they have. */
    static SetupPlan of(
            SqlSession session, Server server, String name, Map<Table, TableState> tables, Set<Table> partial)
            throws SQLException {
        SetupPlan plan = new SetupPlan(session, server, name);
        for (Map.Entry<Table, TableState> table : tables.entrySet()) {
            List<Step> steps = partial.contains(table.getKey()) ? plan.optionalSteps : plan.steps;
            for (String relation : table.getValue().lackingFullIdentity()) {
                // ONLY, so that a partition's turn does not lock its siblings.
                steps.add(new Step(
                        "ONLY " + relation,
                        "ACCESS EXCLUSIVE",
                        TableState.fullIdentitySql(relation),
                        plan.missingOwnership(relation)));
            }
            plan.grants.addAll(plan.missingGrants(table.getValue().oid()));
        }
        plan.publish(tables.keySet());
        return plan;
    }

    List<Step> steps() {
        return steps;
    }

    /** The SQL that would give the partial tables a full identity. */
    List<String> optionalScript() {
        return optionalSteps.stream().flatMap(step -> step.script().stream()).toList();
    }

    /** Fails with the SQL for a DBA, unless the role can do all that is left and is allowed to. */
    void requireFeasible(boolean verifyOnly) {
        List<String> script = new ArrayList<>();
        Set<String> missing = new LinkedHashSet<>();
        if (!server.mayReplicate()) {
            missing.add("the REPLICATION attribute");
            script.add("ALTER ROLE " + SqlSession.quote(server.role()) + " REPLICATION");
        }
        for (Step step : steps) {
            missing.addAll(step.missingPrivileges());
            script.addAll(step.script());
        }
        String instruction = "Have a superuser run this in database " + server.database() + ", then start again:";
        if (!script.isEmpty()) {
            script.addAll(grants);
        }
        if (verifyOnly && !script.isEmpty()) {
            script.addAll(0, optionalScript());
            throw SetupException.withSql(
                    "Database " + server.database() + " is not prepared for capture, and with"
                            + " rowcast.source.setup=verify Rowcast does not prepare it." + optionalNote(),
                    instruction,
                    script);
        }
        if (!missing.isEmpty()) {
            throw SetupException.withSql(
                    "Role " + server.role() + " cannot prepare the database for capture. It lacks "
                            + String.join("; ", missing) + ".",
                    instruction,
                    script);
        }
    }

    private String optionalNote() {
        return optionalSteps.isEmpty()
                ? ""
                : " These statements may be left out, at the price of keeping or re-reading the rows of their tables: "
                        + optionalSteps.stream().map(Step::sql).collect(Collectors.joining("; ")) + ".";
    }

    private void publish(Set<Table> tables) throws SQLException {
        Publication publication = new Publication(session, server, name);
        boolean existed = publication.exists();
        boolean exists = existed;
        for (Table table : tables) {
            if (publication.covers(table)) {
                continue;
            }
            List<String> missing = new ArrayList<>(missingOwnership(table.sqlName()));
            if (existed && !publication.isOwned()) {
                missing.add("ownership of publication " + name);
            } else if (!existed && !server.mayPublish()) {
                missing.add("the CREATE privilege on database " + server.database());
            }
            // The lock waits out open writers: what they wrote while the table was unpublished would never be sent.
            String sql = exists ? publication.addSql(table) : publication.createSql(table);
            steps.add(new Step(table.sqlName(), "SHARE", sql, missing));
            exists = true;
        }
    }

    private List<String> missingGrants(long table) throws SQLException {
        return session.texts("""
                select statement from pg_class c join pg_namespace n on n.oid = relnamespace, lateral (values
                  (format('GRANT USAGE ON SCHEMA %I TO %I', nspname, current_user), has_schema_privilege(n.oid, 'usage')),
                  (format('GRANT SELECT ON %I.%I TO %I', nspname, relname, current_user),
                   has_any_column_privilege(c.oid, 'select'))) as needed (statement, granted)
                where c.oid = ?::oid and not granted""", table);
    }

    private List<String> missingOwnership(String relation) throws SQLException {
        return session.texts("""
                select format('ownership of table %I.%I', nspname, relname)
                from pg_class c join pg_namespace n on n.oid = relnamespace
                where array[nspname::text, relname::text] = parse_ident(?) and not pg_has_role(relowner, 'usage')""", relation);
    }
}
