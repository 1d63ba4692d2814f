package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Tenants.OWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that decide a result are those of a partition, of a view's owner or of a table that only a function reads. */
class IndirectRulesTest {

    /** Only the database can serve a query on a partition. */
    private static final String REREAD = " where now() is not null";

    private static final Deployment APP = new Deployment();
    private static final Tenants TENANTS = new Tenants(APP.database);
    private static final Caller ANN = TENANTS.caller("ann");

    private final List<Subscription> opened = new ArrayList<>();

    @BeforeAll
    static void start() {
        for (String table : List.of("plain", "guarded", "later")) {
            execute("""
                    create table $t (id int primary key, tenant text) partition by range (id);
                    create table $t_low partition of $t for values from (0) to (100);
                    grant select on $t, $t_low to $r""".replace("$t", table));
        }
        TENANTS.createLetters("owned", "using (" + OWN + ")");
        TENANTS.createLetters("called", "using (" + OWN + ")");
        TENANTS.createLetters("open", "");
        execute("""
                alter table plain_low enable row level security;
                create policy own on plain_low using ($own);
                create view plain_view as select id from plain_low;
                alter table guarded enable row level security;
                create policy own on guarded using ($own);
                create role $r_owner;
                revoke select on owned, open from $r;
                grant select on owned to $r_owner;
                create view owned_view as select id from owned;
                alter view owned_view owner to $r_owner;
                create view open_view as select id from open where $own;
                grant select on owned_view, open_view to $r;
                create function called_ids() returns setof int stable language sql as 'select id from called'""");
        APP.start(
                "rowcast.source.tables=plain,guarded,later,owned,called,open",
                // So that no timer makes up for a change that has caused no read.
                "rowcast.reads.refresh-interval=1h");
    }

    @AfterAll
    static void stop() {
        APP.close();
    }

    @AfterEach
    void clear() {
        opened.forEach(Subscription::delete);
        write("truncate plain, guarded, later, owned, called, open");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain_low", "plain_view", "called_ids()"})
    void whoeverHasNoRoleOrNamesNobodyIsRefused(String source) {
        LiveQuery<Row> query = LiveQuery.sql("select * from " + source + REREAD);

        assertRefused(() -> follow(query.as(new Caller(null, Map.of()))), "ACCESS_DENIED", "row security");
        assertRefused(() -> follow(query), "ROW_SECURITY", "as(caller)");

        Mirror<Row> application = follow(query.asApplication());
        write("insert into plain values (1, 'bob'); insert into called values (1, 'bob')");
        assertThat(application.rows()).hasSize(1);
    }

    @Test
    void rowSecurityThatComesToAPartitionEndsThem() {
        LiveQuery<Row> query = LiveQuery.sql("select id from later_low" + REREAD);
        List<Mirror<Row>> mirrors =
                List.of(follow(query.as(new Caller(null, Map.of()))), follow(query), follow(query.durable("later")));

        write("alter table later_low enable row level security");
        write("insert into later values (1, 'bob')");

        assertThat(mirrors).allMatch(mirror -> mirror.rows().isEmpty());
        assertThat(opened)
                .extracting(subscription -> subscription.failure().code())
                .containsExactly("ACCESS_DENIED", "ROW_SECURITY", "ROW_SECURITY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "plain_low", "guarded", "guarded_low"})
    void onlyThePoliciesOfTheNamedTableApply(String table) {
        String ids = "select id from " + table + REREAD;
        Mirror<Row> ann = follow(LiveQuery.sql(ids).as(ANN));

        for (String change : List.of(
                "insert into $t values (1, 'ann')",
                "insert into $t values (2, 'bob')",
                "update $t set tenant = 'bob' where id = 1",
                "update $t set tenant = 'ann' where id = 2")) {
            write(change.replace("$t", table));
            assertThat(ann.texts()).as(change).containsExactlyInAnyOrderElementsOf(TENANTS.answer(ANN, ids));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain_low    | plain  | alter policy own on plain_low using ($rule)
            owned_view   | owned  | alter policy own on owned using ($rule)
            open_view    | open   | create or replace view open_view as select id from open where $rule
            called_ids() | called | alter policy own on called using ($rule)
            """)
    void changeOfThemDiscardsWhatWaitsAndResynchronises(String source, String table, String change) {
        String ids = "select id from " + source + " as t(id)" + REREAD;
        Mirror<Row> live = follow(LiveQuery.sql(ids).as(ANN));
        LiveQuery<Row> stored = LiveQuery.sql(ids).as(ANN).withSnapshot().durable(table);
        APP.rowcast().subscribe(stored, batch -> {}).close();
        write("insert into " + table + " values (1, 'ann'), (2, 'bob')");
        write("create table " + table + "_unrelated ()");
        assertThat(live.history()).containsExactly("RESET", "INSERTED 1");

        try {
            write(change.replace("$rule", "tenant = 'bob'"));
            List<Change<Row>> taken = new ArrayList<>();
            opened.add(APP.rowcast().subscribe(stored, batch -> taken.addAll(batch.changes())));
            write();

            assertThat(live.texts()).isEqualTo(TENANTS.answer(ANN, ids)).containsExactly("2");
            assertThat(taken.stream().map(Change::row).filter(Objects::nonNull))
                    .extracting(row -> row.get("id"))
                    .containsExactly(2);
        } finally {
            execute(change.replace("$rule", OWN));
        }
    }

    private Mirror<Row> follow(LiveQuery<Row> query) {
        Mirror<Row> mirror = new Mirror<>();
        opened.add(APP.rowcast().subscribe(query.withSnapshot(), mirror));
        write();
        return mirror;
    }

    private static void execute(String sql) {
        APP.database.execute(sql.replace("$own", OWN).replace("$r", TENANTS.role));
    }

    private static void write(String... transactions) {
        APP.write(transactions);
    }
}
