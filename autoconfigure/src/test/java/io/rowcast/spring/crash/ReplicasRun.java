package io.rowcast.spring.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Three instances of the victim, their database and its load. */
final class ReplicasRun implements AutoCloseable {

    /** Shorter than the default, which only makes pauses dearer. If it costs a busy holder the lease, that is one more upset. */
    private static final String LEASE = System.getProperty("rowcast.cluster.lease-timeout", "4s");

    private final SplittableRandom random;
    private final ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of());
    private final TestDatabase database = new TestDatabase(postgres);
    private final Verdict verdict = new Verdict(database);
    private final List<Lives> instances = new ArrayList<>();
    private final Load load;
    private boolean newer;

    ReplicasRun(Path folder, SplittableRandom random, List<String> ofMode) throws IOException {
        this.random = random;
        Results.createTables(database);
        String[] arguments = Stream.concat(
                        Stream.of(
                                "--spring.datasource.url=" + database.url(),
                                "--spring.datasource.hikari.maximum-pool-size=6",
                                "--rowcast.source.name=" + database.name(),
                                "--rowcast.source.type=" + System.getProperty("rowcast.source.type", "auto"),
                                // Three JVMs start at once, on a machine that may be busy.
                                "--rowcast.source.setup-timeout=3m",
                                "--rowcast.reads.start-timeout=3m",
                                "--rowcast.cluster.lease-timeout=" + LEASE),
                        ofMode.stream())
                .toArray(String[]::new);
        for (String name : List.of("a", "b", "c")) {
            instances.add(new Lives(Files.createDirectory(folder.resolve(name)), Member.class, arguments));
        }
        load = new Load(database, random.split());
    }

    /** On a database that has never seen Rowcast. */
    void startAtOnce() throws IOException {
        startMissing();
        load.openTill();
        awaitShipmentOfANewOrder();
    }

    /** Returns how long it took to recover. */
    String deal(Upset upset) throws Exception {
        load.setBusy(true);
        Thread.sleep(random.nextInt(1500));
        Lives holder = holder();
        Lives follower = instances.get((instances.indexOf(holder) + 1 + random.nextInt(2)) % instances.size());
        String times = switch (upset) {
            case KILL_HOLDER -> takeover(holder::kill);
            case PAUSE_HOLDER -> pauseHolder(holder);
            case ROLLING_RESTART -> rollingRestart();
            case STOP_HOLDER -> takeover(holder::terminate);
            case KILL_FOLLOWER -> recovery(follower::kill);
            case PAUSE_FOLLOWER -> pauseFollower(follower);
            case KILL_HOLDER_AND_SUCCESSOR ->
                takeover(() -> {
                    holder.kill();
                    holder().kill();
                });
            case CRASH_POSTGRES -> recovery(postgres::crash);
        };
        startMissing();
        verdict.nothingIsWrong();
        return times;
    }

    /** Lets them catch up, checks everything, and returns the counts. */
    String finish() throws Exception {
        load.stop();
        long last = awaitShipmentOfANewOrder();
        instances.get(0).eventually(verdict::nothingIsMissing);
        for (Lives instance : instances) {
            instance.eventually(() -> assertThat(database.query("select from_reset from noticed where life = '"
                            + cacheIsCurrent(instance) + "' and order_id = " + last))
                    .as("notices of the last order")
                    .hasSize(1));
        }
        verdict.nothingIsWrong();
        verdict.noticesHaveNoHoles();
        List<String> failures = instances.stream()
                .flatMap(instance -> instance.failures().stream())
                .toList();
        assertThat(failures).noneMatch(line -> line.matches("(DAMAGED_STATE|CAPTURE_STOPPED|PARKED) .*"));
        return "%d transactions, %s shipments, %s changes heard again; failures: %s"
                .formatted(
                        load.transactions(),
                        one("select count(*) from shipment"),
                        one("select count(*) - count(distinct id) from heard"),
                        failures.stream()
                                .collect(Collectors.groupingBy(line -> line.split(" ")[0], Collectors.counting())));
    }

    @Override
    public void close() {
        try (postgres;
                load) {
            for (Lives instance : instances) {
                instance.close();
            }
        }
    }

    private String pauseHolder(Lives holder) throws Exception {
        String times = takeover(holder::pause);
        holder.wake();
        await("the former holder's new role", () -> holder.ask(Member.IS_HOLDER).equals("false"));
        holder.eventually(() -> assertThat(holder.ask(Member.CACHE)).contains("("));
        return times;
    }

    private String pauseFollower(Lives follower) throws Exception {
        String times = recovery(follower::pause);
        Thread.sleep(random.nextInt(12_000));
        follower.wake();
        return times;
    }

    private String rollingRestart() throws Exception {
        newer = true;
        List<String> times = new ArrayList<>();
        for (Lives instance : instances) {
            load.setBusy(true);
            times.add(instance.equals(holder()) ? takeover(instance::terminate) : recovery(instance::terminate));
            instance.awaitEnd();
            startMissing();
        }
        return String.join("; ", times);
    }

    private String takeover(Step blow) throws Exception {
        await("a reader of the slot", () -> database.slot("active").contains("t"));
        List<String> reader = database.slot("coalesce(active_pid, 0)");
        long began = System.nanoTime();
        blow.run();
        await(
                "the slot's next reader",
                () -> database.slot("active_pid <> " + reader.get(0)).contains("t"));
        String captured = "captured after " + millisSince(began) + " ms, ";
        awaitShipmentOfANewOrder();
        return captured + "shipped after " + millisSince(began) + " ms";
    }

    private String recovery(Step blow) throws Exception {
        long began = System.nanoTime();
        blow.run();
        awaitShipmentOfANewOrder();
        return "shipped after " + millisSince(began) + " ms";
    }

    private void startMissing() throws IOException {
        load.setBusy(false);
        for (Lives instance : instances) {
            instance.awaitEnd();
            if (!instance.isAlive()) {
                instance.start("--" + Member.NEWER + "=" + newer);
            }
        }
        await("the starts", () -> instances.stream().allMatch(Lives::wasReady));
    }

    private Lives holder() {
        AtomicReference<List<Lives>> holders = new AtomicReference<>();
        await("one holder", () -> {
            holders.set(instances.stream()
                    .filter(instance ->
                            instance.isAlive() && instance.ask(Member.IS_HOLDER).equals("true"))
                    .toList());
            return holders.get().size() == 1;
        });
        return holders.get().get(0);
    }

    /** Returns the name of its life. */
    private String cacheIsCurrent(Lives instance) {
        String answer = instance.ask(Member.CACHE);
        assertThat(answer).contains("(");
        List<String> words = List.of(answer.split(" "));
        verdict.assertEqual("an instance's cache", words.subList(1, words.size()), Results.ROWS);
        return words.get(0);
    }

    private long awaitShipmentOfANewOrder() {
        String order = one("insert into orders (region, status, total) values ('r0', 'PAID', 1) returning id");
        await(
                "order " + order,
                () -> !database.query("select 1 from shipment where order_id = " + order)
                        .isEmpty());
        return Long.parseLong(order);
    }

    private void await(String what, Callable<Boolean> condition) {
        instances.get(0).await(what, () -> {
            instances.forEach(Lives::requireRunning);
            return condition.call();
        });
    }

    private String one(String sql) {
        return database.query(sql).get(0);
    }

    private static long millisSince(long began) {
        return Duration.ofNanos(System.nanoTime() - began).toMillis();
    }

    private interface Step {
        void run() throws Exception;
    }
}
