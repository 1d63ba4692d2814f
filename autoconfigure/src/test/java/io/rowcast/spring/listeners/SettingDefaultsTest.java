package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Tenants.OWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A policy reads a setting that the caller lacks, but that a new connection has. */
class SettingDefaultsTest {

    private static final Deployment APP = new Deployment();
    private static final Tenants TENANTS = new Tenants(APP.database);
    private static final Caller ANN = TENANTS.caller("ann");

    @BeforeAll
    static void start() {
        TENANTS.createLetters("staffed", "using (" + OWN + " or current_setting('app.staff', true) = 'on')");
        TENANTS.createLetters("coded", "using (false)");
        TENANTS.createLetters("gated", "using (" + OWN + " or current_setting('app.gate', true) is null)");
        TENANTS.createLetters("later", "using (" + OWN + " or current_setting('app.later', true) is null)");
        TENANTS.createLetters("seasonal", "using (tenant = current_setting('app.season', true))");
        TENANTS.createLetters("optional", "using (" + OWN + ")");
        TENANTS.createLetters("passed", "using (false)");
        APP.database.execute("""
                insert into optional values (1, 'bob', ''), (2, 'ann', '');
                insert into passed select * from optional;
                create function setting(name text) returns text language sql stable
                    as 'select current_setting(name, true)';
                alter policy own on passed using (tenant = setting('App.Tenant'));
                insert into staffed values (1, 'ann', ''), (2, 'bob', '');
                insert into seasonal values (1, 'a=b', ''), (2, 'own', '');
                alter role current_user in database %1$s set "App.Staff" = 'on';
                alter role current_user in database %1$s set app.season = 'own';
                alter role current_user in database %1$s set plpgsql.check_asserts = 'off';
                create function is_staff() returns boolean language plpgsql stable
                    as $$ begin return current_setting('app.staff', true) = 'on'; end $$;
                alter policy own on coded using (is_staff() or tenant = 'ann');
                insert into coded values (1, 'ann', ''), (2, 'bob', '');
                alter database %1$s set app.season = 'a=b';
                alter database %1$s set app.gate = ''""".formatted(APP.database.name()));
        APP.start(
                "rowcast.source.tables=staffed,coded,gated,later,seasonal,optional,passed",
                "spring.datasource.url=" + APP.database.url()
                        + "&options=-c%20app.tenant%3Dbob%20-c%20app.season%3Down");
    }

    @AfterAll
    static void stop() {
        APP.close();
    }

    @Test
    void whatRowcastsOwnRoleHasIsNotLentToACaller() {
        Mirror<Row> ann = new Mirror<>();
        Mirror<Row> staff = new Mirror<>();
        Mirror<Row> seasonal = new Mirror<>();
        follow("staffed", ANN, ann);
        follow("staffed", ANN.with("app.staff", "on"), staff);
        follow("seasonal", ANN, seasonal);

        APP.write("insert into staffed values (3, 'ann', ''), (4, 'bob', '')");

        assertThat(ann.texts()).containsExactlyInAnyOrder("1", "3");
        assertThat(staff.texts()).hasSize(4);
        assertThat(seasonal.texts()).containsExactly("1");
    }

    @Test
    void norIsItLentToAFunctionWhoseLanguageHasSettingsOfItsOwn() {
        Mirror<Row> ann = new Mirror<>();
        Subscription subscription = follow("coded", ANN, ann);
        APP.write();

        APP.write("insert into coded values (3, 'ann', ''), (4, 'bob', '')");

        assertThat(ann.texts()).containsExactlyInAnyOrder("1", "3");
        assertThat(subscription.failure()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"optional, id", "optional, max(id)", "passed, id"})
    void norIsWhatTheOptionsOfItsConnectionsSay(String table, String selected) {
        Mirror<Row> nobody = new Mirror<>();
        Mirror<Row> ann = new Mirror<>();
        LiveQuery<Row> query =
                LiveQuery.sql("select " + selected + " from " + table).withSnapshot();
        APP.rowcast().subscribe(query.as(Caller.of(ANN.role())), nobody);
        APP.rowcast().subscribe(query.as(ANN), ann);

        APP.write("insert into " + table + " select max(id) + 1, 'bob', '' from " + table);

        assertThat(nobody.history()).contains("RESET").isSubsetOf("RESET", "INSERTED null");
        assertThat(ann.texts()).containsExactly("2");
    }

    @Test
    void whatTheDatabaseGivesEverybodyCounts() {
        Mirror<Row> ann = new Mirror<>();
        Subscription lacking = follow("gated", ANN, ann);
        Subscription having = follow("gated", ANN.with("app.gate", "shut"), new Mirror<>());

        APP.write("insert into gated values (1, 'ann', ''), (2, 'bob', '')");

        assertThat(ann.texts())
                .isEqualTo(TENANTS.answer(ANN, "select id from gated"))
                .containsExactly("1");
        assertThat(lacking.reason()).contains("app.gate", "default");
        assertThat(having.tier()).isEqualTo(Tier.MATCH);
    }

    @Test
    void newDefaultIsAChangeOfRules() {
        Mirror<Row> ann = new Mirror<>();
        Subscription subscription = follow("later", ANN, ann);
        APP.write("insert into later values (1, 'ann', ''), (2, 'bob', '')");
        assertThat(ann.texts()).hasSize(2);

        APP.write("alter database " + APP.database.name() + " set app.later = 'shut'");
        assertThat(subscription.tier()).isEqualTo(Tier.REREAD);
        // Only a new connection has it.
        Applications.readers(APP.database)
                .forEach(pid -> APP.database.query("select pg_terminate_backend(" + pid + ", 10000)"));
        APP.database.execute("insert into later values (3, 'bob', '')");

        Applications.eventually(() -> assertThat(ann.texts()).containsExactly("1"));
        APP.write();
    }

    private static Subscription follow(String table, Caller caller, Mirror<Row> mirror) {
        return APP.rowcast()
                .subscribe(LiveQuery.sql("select id from " + table).as(caller).withSnapshot(), mirror);
    }
}
