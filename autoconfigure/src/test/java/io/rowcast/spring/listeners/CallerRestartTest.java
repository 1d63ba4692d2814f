package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static io.rowcast.spring.listeners.Tenants.OWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a start makes of stored callers, and of the application's own role. */
class CallerRestartTest {

    @AutoClose
    private final Deployment app = new Deployment();

    private final Tenants tenants = new Tenants(app.database);
    private final Caller ann = tenants.caller("ann");

    @Test
    void membershipGoesOnFromTheStore() {
        app.database.execute("""
                create table member (subject text, team text, primary key (subject, team));
                insert into member values ('ann', 'red'), ('ann', 'blue'), ('bob', 'green');
                grant select on member to %s""".formatted(tenants.role));
        tenants.createLetters(
                "shared", "using (tenant in (select team from member where subject = current_setting('app.tenant')))");
        app.database.execute("insert into shared values (1, 'red', ''), (2, 'blue', ''), (3, 'green', '')");
        app.set("rowcast.source.tables=shared,member");
        app.start();
        Mirror<Row> mirror = new Mirror<>();
        app.rowcast().subscribe(ids("shared"), mirror);
        app.write();
        int before = mirror.history().size();
        app.stop();
        app.database.execute(
                "insert into shared values (4, 'red', ''), (5, 'green', '')",
                "delete from member where team = 'red'",
                "insert into shared values (6, 'red', '')");

        app.start();
        app.rowcast().subscribe(ids("shared"), mirror);
        app.write();

        // A read would see no membership of 'red', and so not the row that came and went.
        assertThat(mirror.history().subList(before, mirror.history().size()))
                .containsExactlyInAnyOrder("INSERTED 4", "DELETED 1", "DELETED 4");
        app.write("insert into member values ('ann', 'green')");
        assertThat(mirror.texts()).containsExactlyInAnyOrder("2", "3", "5");
        assertThat(app.inbox.failures).isEmpty();
    }

    @Test
    void eachIsAuthorisedAgainAndKeepsItsBacklogOnlyUnderTheSameRules() {
        List<String> tables = List.of("same", "changed", "revoked");
        tables.forEach(table -> tenants.createLetters(table, "using (" + OWN + ")"));
        tenants.createLetters("secured", "");
        app.set("rowcast.source.tables=same,changed,revoked,secured");
        app.start();
        Mirror<Row> same = new Mirror<>();
        Mirror<Row> own = new Mirror<>();
        LiveQuery<Row> unstated = LiveQuery.sql("select id from secured").durable("secured");
        for (String table : tables) {
            var subscription = app.rowcast().subscribe(ids(table), table.equals("same") ? same : new Mirror<>());
            app.write();
            subscription.close();
            app.write("insert into " + table + " values (1, 'ann', ''), (2, 'bob', '')");
        }
        app.rowcast().subscribe(unstated, own).close();
        app.write("insert into secured values (1, 'ann', '')");
        app.stop();
        app.database.execute(
                "alter policy own on changed using (tenant = 'bob')",
                "revoke select on revoked from " + tenants.role,
                "alter table secured enable row level security");

        app.start();
        assertThat(app.status("revoked").backlogBytes()).isZero();
        app.awaitFailures("revoked ACCESS_DENIED", "secured ROW_SECURITY");
        // What has been discarded stays so, and the sequence goes on past it.
        app.start();
        List<ChangeBatch<Row>> changed = new ArrayList<>();
        app.rowcast().subscribe(ids("same"), same);
        app.rowcast().subscribe(ids("changed"), changed::add);
        app.rowcast().subscribe(unstated.asApplication(), own);
        app.write();

        assertThat(same.history()).containsExactly("RESET", "INSERTED 1");
        assertThat(changed.get(0).sequence()).isEqualTo(3);
        assertThat(changed.stream().flatMap(batch -> batch.changes().stream()))
                .extracting(change ->
                        change.row() == null ? change.kind() : change.row().get("id"))
                .hasToString("[RESET, 2]");
        assertThat(own.history()).containsExactly("INSERTED 1", "RESET");
        assertRefused(() -> app.rowcast().subscribe(ids("revoked"), batch -> {}), "ACCESS_DENIED", "GRANT SELECT");
    }

    @Test
    void newRulesDoNotShowWhatWasGoneBeforeThem() {
        tenants.createLetters("letter", "using (" + OWN + ")");
        app.set("rowcast.source.tables=letter");
        app.start();
        LiveQuery<Row> changes =
                LiveQuery.sql("select id, body from letter").as(ann).durable("letter");
        app.rowcast().subscribe(changes, batch -> {});
        app.stop();
        app.database.execute(
                "insert into letter values (1, 'bob', 'secret')",
                "delete from letter",
                "alter policy own on letter using (true)");

        app.start();
        Mirror<Row> mirror = new Mirror<>();
        app.rowcast().subscribe(changes, mirror);
        app.write("insert into letter values (2, 'bob', 'open')");

        assertThat(mirror.history()).containsExactly("RESET", "INSERTED 2 open");
    }

    @Test
    void filteredOwnRoleIsRefusedWithTheGrantThatFixesIt() {
        String own = app.database.name() + "_app";
        tenants.createLetters("dossier", "using (" + OWN + ")");
        app.database.execute("""
                insert into dossier values (1, 'ann', ''), (2, 'bob', ''), (3, 'bob', '');
                create role %1$s login replication;
                grant create on database %2$s to %1$s;
                alter table dossier owner to %1$s;
                alter table dossier force row level security""".formatted(own, app.database.name()));
        String[] properties = {
            "spring.datasource.url=" + app.database.urlWithoutUser(),
            "spring.datasource.username=" + own,
            sql("dossiers", "select id from dossier"),
            option("dossiers", "snapshot", true),
            option("dossiers", "scope", "instance")
        };
        String remedy = "ALTER ROLE \"" + own + "\" BYPASSRLS";

        assertThatThrownBy(() -> app.start(properties))
                .hasStackTraceContaining("ROW_SECURITY")
                .hasStackTraceContaining(remedy);
        app.database.execute(remedy);
        app.start(properties);
        app.write();
        assertThat(app.result("dossiers")).containsExactlyInAnyOrder("1", "2", "3");

        Mirror<Row> mirror = new Mirror<>();
        LiveQuery<Row> dossiers =
                LiveQuery.sql("select id from dossier").as(ann).withSnapshot();
        assertRefused(() -> app.rowcast().subscribe(dossiers, mirror), "ACCESS_DENIED", "grant that role to its own");
        app.database.execute("grant " + tenants.role + " to " + own);
        app.rowcast().subscribe(dossiers, mirror);
        app.write();
        assertThat(mirror.texts()).containsExactly("1");
    }

    private LiveQuery<Row> ids(String table) {
        return LiveQuery.sql("select id from " + table).as(ann).withSnapshot().durable(table);
    }
}
