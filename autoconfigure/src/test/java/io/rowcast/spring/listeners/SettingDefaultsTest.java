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
        APP.database.execute("""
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
        APP.start("rowcast.source.tables=staffed,coded,gated,later,seasonal");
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
