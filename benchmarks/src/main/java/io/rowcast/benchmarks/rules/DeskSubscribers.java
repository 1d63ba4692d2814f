package io.rowcast.benchmarks.rules;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.benchmarks.harness.Gauges;
import io.rowcast.benchmarks.rules.HelpDesk.Write;
import io.rowcast.benchmarks.rules.RuleScenario.Side;
import io.rowcast.engine.AccessRules;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.JdbcReader;
import io.rowcast.engine.Read;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.engine.UnansweredCell;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine with a subscription for each person. Every change that it delivers is held against plain Java. */
final class DeskSubscribers implements ResultListener {

    /** Later than the end of any throwaway database's log. */
    private static final String POSITION = "1000/";

    private final RuleScenario scenario;
    private final HelpDesk desk;
    private final Catalog catalog;
    private final Table tickets;
    private final SubscriptionEngine engine;
    private final List<Delivery> unchecked = new ArrayList<>();
    private long positions;
    private long delivered;
    private int reads;

    private record Delivery(
            Registration subscription,
            String position,
            @Nullable Row before,
            @Nullable Row after) {}

    private record Seen(
            int person,
            String position,
            @Nullable Ticket before,
            @Nullable Ticket after) {}

    /** Registers them, and gives the engine the reads that it asks for. */
    DeskSubscribers(RuleScenario scenario, Side side, HelpDesk desk, Connection connection) throws SQLException {
        this.scenario = scenario;
        this.desk = desk;
        this.catalog = Catalog.read(connection);
        this.tickets = catalog.table("tickets");
        this.engine = new SubscriptionEngine(catalog, EngineSettings.defaults().withRetainedTotalBytes(Long.MAX_VALUE));
        AccessRules rules = AccessRules.read(catalog, connection);
        for (int person = 0; person < desk.people(); person++) {
            Request request = Request.of(Integer.toString(person), scenario.query(side, person, desk))
                    .withReads();
            engine.register(side == Side.POLICY ? request.as(caller(person), rules) : request);
        }
        JdbcReader reader = new JdbcReader(catalog, connection, Duration.ofMinutes(1));
        heartbeat();
        for (Read read = engine.nextRead(); read != null; read = engine.nextRead()) {
            try (Read open = read) {
                reads++;
                if (!reader.run(open, open::begin) || !open.install(this)) {
                    throw new IllegalStateException("Rowcast refuses the read " + open.sql());
                }
            }
            heartbeat();
        }
    }

    /** Dispatches each write as a transaction of its own, and returns the CPU nanoseconds of that alone. */
    long send(List<Write> writes) {
        Set<Seen> expected = new HashSet<>();
        List<Transaction> transactions = new ArrayList<>();
        for (Write write : writes) {
            String position = nextPosition();
            transactions.add(Transaction.of(position, change(write)));
            expect(write, position, expected);
        }
        long start = Gauges.cpuNanos();
        for (Transaction transaction : transactions) {
            engine.dispatch(transaction, this);
        }
        long nanos = Gauges.cpuNanos() - start;
        if (engine.nextRead() != null) {
            throw new IllegalStateException("Rowcast asks the database about a change");
        }
        check(expected);
        return nanos;
    }

    int reads() {
        return reads;
    }

    /** How many changes of results there have been. */
    long delivered() {
        return delivered;
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            boolean deleted = change.kind() == Change.Kind.DELETED;
            unchecked.add(new Delivery(
                    subscription,
                    batch.position(),
                    deleted ? change.row() : change.previous(),
                    deleted ? null : change.row()));
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        throw new IllegalStateException("No cell is missing, yet Rowcast reports " + cell);
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        throw new RowcastException(failure.code(), failure.message(), null);
    }

    private Caller caller(int person) {
        String teams = desk.teamsOf(person).stream().map(String::valueOf).collect(Collectors.joining(","));
        return Caller.of(DeskDatabase.ROLE, Map.of("app.user_id", Integer.toString(person), "app.teams", teams));
    }

    private void expect(Write write, String position, Set<Seen> expected) {
        List<Integer> had = scenario.audience(write.before(), desk);
        List<Integer> have = scenario.audience(write.after(), desk);
        if (!Objects.equals(write.before(), write.after())) {
            Stream.concat(had.stream(), have.stream())
                    .forEach(person -> expected.add(new Seen(
                            person,
                            position,
                            had.contains(person) ? write.before() : null,
                            have.contains(person) ? write.after() : null)));
        }
    }

    private void check(Set<Seen> expected) {
        for (Delivery delivery : unchecked) {
            Seen seen = new Seen(
                    Integer.parseInt(delivery.subscription().consumer()),
                    delivery.position(),
                    Ticket.of(delivery.before()),
                    Ticket.of(delivery.after()));
            if (!expected.remove(seen)) {
                throw new IllegalStateException("Rowcast delivers what it should not: " + seen);
            }
        }
        if (!expected.isEmpty()) {
            throw new IllegalStateException(
                    "Rowcast does not deliver " + expected.iterator().next());
        }
        delivered += unchecked.size();
        unchecked.clear();
    }

    private RowChange change(Write write) {
        Ticket before = write.before();
        Ticket after = write.after();
        if (after == null) {
            return tickets.delete(Objects.requireNonNull(before).cells());
        }
        return before == null ? tickets.insert(after.cells()) : tickets.update(before.cells(), after.cells());
    }

    /** What was read counts only once the stream has got as far. */
    private void heartbeat() {
        engine.dispatch(Transaction.of(nextPosition()), this);
    }

    private String nextPosition() {
        return POSITION + Long.toHexString(++positions);
    }
}
