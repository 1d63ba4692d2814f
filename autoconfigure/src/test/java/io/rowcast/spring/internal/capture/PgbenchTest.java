package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.event.EventListener;

/**
 * Runs pgbench's standard load. Triggers keep each row's old and new version, and SQL works out from those what every
 * subscription must receive. All transactions update the one branch row and so commit one after another, in the order
 * in which their audit rows for that table are numbered.
 */
class PgbenchTest {

    private static final int CLIENTS = 4;
    private static final int TRANSACTIONS_PER_CLIENT = 250;

    private static final String ACCOUNTS = "select aid, abalance, filler from pgbench_accounts where abalance > 0";
    private static final String TELLERS = "select tid, tbalance from pgbench_tellers where tbalance < 0 or tid = 3";
    private static final String QUIET_TELLERS = "select tid, bid from pgbench_tellers where tbalance % 2 = 0";
    private static final String BRANCHES = "select bid, bbalance, filler from pgbench_branches where bid = 1";
    private static final String HISTORY =
            "select tid, aid, delta from pgbench_history where delta between -2000 and 2000";

    private static final String AUDIT = """
            create table audit (n bigserial, xid bigint default txid_current(), source text, before jsonb, after jsonb);
            create function audit() returns trigger language plpgsql as $$ begin
              insert into audit (source, before, after) values (tg_table_name, to_jsonb(old), to_jsonb(new));
              return null;
            end $$""";

    /** Runs the query on each old and each new version alone, with a WITH query of the table's name. */
    private static final String EXPECTED = """
            select case when was is null then 'INSERTED ' || now when now is null then 'DELETED ' || was
                        else 'UPDATED ' || was || ' to ' || now end
            from (select turn.n, %s as was, %s as now from audit a
                  join audit turn on turn.xid = a.xid and turn.source = 'pgbench_branches'
                  where a.source = '%s') versions
            where was is distinct from now order by n""";

    private static final String VERSION = """
            (with TABLE as (select * from jsonb_populate_record(null::public.TABLE, IMAGE) where IMAGE is not null)
             select (select '[' || string_agg(coalesce(value, 'null'), ', ' order by ordinality) || ']'
                     from json_each_text(to_json(q)) with ordinality)
             from (QUERY) q)""";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void subscriptionsReceiveExactlyTheChangesThatSqlDerives(@TempDir Path folder) throws Exception {
        Path pgbench = TestDatabase.installedProgram("pgbench");
        run(pgbench, folder, "--initialize");
        database.execute(AUDIT);
        for (String table : List.of("accounts", "tellers", "branches", "history")) {
            database.execute("create trigger audit after insert or update or delete on pgbench_" + table
                    + " for each row execute function audit()");
        }
        Bank bank = database.start(new SpringApplicationBuilder(TestDatabase.Listening.class, Bank.class))
                .getBean(Bank.class);

        run(pgbench, folder, "--client=" + CLIENTS, "--transactions=" + TRANSACTIONS_PER_CLIENT, "--random-seed=1");
        Map<String, List<String>> expected = new HashMap<>();
        for (String query : List.of(ACCOUNTS, TELLERS, QUIET_TELLERS, BRANCHES, HISTORY)) {
            List<String> changes = new ArrayList<>(expectedChanges(query));
            assertThat(changes).as(query).hasSizeGreaterThan(100);
            // pgbench truncates its history before it starts, and this test truncates everything to mark the end.
            if (query.equals(HISTORY)) {
                changes.add(0, "RESET ");
            }
            changes.add("RESET ");
            expected.put(query, changes);
        }
        database.execute("truncate pgbench_accounts, pgbench_tellers, pgbench_branches, pgbench_history");

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(bank.received).isEqualTo(expected));
    }

    private List<String> expectedChanges(String query) {
        String table = query.replaceAll(".* from (\\w+) .*", "$1");
        String version = VERSION.replace("TABLE", table).replace("QUERY", query);
        return database.query(
                EXPECTED.formatted(version.replace("IMAGE", "a.before"), version.replace("IMAGE", "a.after"), table));
    }

    private void run(Path pgbench, Path folder, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of(pgbench.toString(), "--host=127.0.0.1", "--username=postgres"));
        command.add("--port=" + ThrowawayPostgres.shared().port());
        command.addAll(List.of(options));
        command.add(database.name());
        Path output = folder.resolve("pgbench.log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        int exitCode = process.waitFor();
        assertThat(exitCode).as(Files.readString(output)).isZero();
    }

    static class Bank {

        final Map<String, List<String>> received = new ConcurrentHashMap<>();

        @Subscribe(sql = ACCOUNTS)
        void accounts(Change<Row> change) {
            add(ACCOUNTS, Committed.describe(change));
        }

        @Subscribe(sql = TELLERS)
        void tellers(Change<Row> change) {
            add(TELLERS, Committed.describe(change));
        }

        @Subscribe(sql = QUIET_TELLERS)
        void quietTellers(Change<Row> change) {
            add(QUIET_TELLERS, Committed.describe(change));
        }

        @Subscribe(sql = BRANCHES)
        void branches(Change<Row> change) {
            add(BRANCHES, Committed.describe(change));
        }

        @Subscribe(sql = HISTORY)
        void history(Change<Row> change) {
            add(HISTORY, Committed.describe(change));
        }

        @EventListener
        void failed(SubscriptionFailure failure) {
            add("failures", failure.message());
        }

        private void add(String query, String change) {
            received.computeIfAbsent(query, key -> new CopyOnWriteArrayList<>()).add(change);
        }
    }
}
