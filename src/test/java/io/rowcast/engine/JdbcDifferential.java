package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.internal.dialect.ReadSession;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds an engine to any JDBC database. A transaction's row changes are the differences between the tables before and
 * after it. Each query is followed in its own tier and by REREAD, and must equal the database's answer after each commit.
 */
final class JdbcDifferential implements ResultListener {

    /** What differs between databases. */
    interface Oracle {

        /** A cell, as {@link Table#insert} takes it and {@link #same} compares it. */
        @Nullable
        Object cell(ResultSet row, int column) throws SQLException;

        default PreparedStatement prepare(Connection connection, Query query) throws SQLException {
            PreparedStatement statement = connection.prepareStatement(query.sql());
            for (int i = 0; i < query.binds().size(); i++) {
                statement.setObject(i + 1, query.binds().get(i));
            }
            return statement;
        }

        /** Where the database may choose, as among equal keys of a group or in the order of a sum, this must allow for it. */
        default boolean same(Query query, @Nullable Object engines, @Nullable Object databases) {
            return Objects.deepEquals(engines, databases);
        }

        /** Whether the engine may report this failure although the database has an answer. */
        default boolean excuses(SubscriptionFailure failure) {
            return false;
        }
    }

    private final Connection connection;
    private final Oracle oracle;
    private final Catalog catalog;
    private final SubscriptionEngine engine;
    private final JdbcReader reader;
    private final ReadSession session;
    private final Map<Table, List<@Nullable Object[]>> contents = new LinkedHashMap<>();
    private final Map<String, Follower> followers = new LinkedHashMap<>();
    private int commits = 1;
    private int subscriptions;
    private int compared;

    /** @param reading another connection to the same database, or the same one if reads leave it fit for writes */
    JdbcDifferential(Connection connection, Connection reading, Oracle oracle) throws SQLException {
        this.connection = connection;
        this.oracle = oracle;
        this.catalog = Catalog.read(connection);
        this.engine = new SubscriptionEngine(catalog);
        this.reader = new JdbcReader(catalog, reading, Duration.ofMinutes(1));
        this.session = catalog.dialect().reads().open(catalog.schema(), reading, Duration.ofMinutes(1));
        for (Table table : catalog.tables()) {
            if (table.definition().inexactReason() == null) {
                contents.put(table, rowsOf(table));
            }
        }
    }

    Catalog catalog() {
        return catalog;
    }

    /** How many results with rows have been found equal. */
    int compared() {
        return compared;
    }

    /** Follows a query from now on, and returns its tier. */
    Tier follow(Query query) throws SQLException {
        return follow(query, request -> request, query);
    }

    /** The same with options, such as a caller, under which its result must be that of another query. */
    Tier follow(Query query, UnaryOperator<Request> options, Query expected) throws SQLException {
        Tier tier = Tier.REREAD;
        try {
            tier = register(options.apply(request(query)), expected).tier();
        } catch (RowcastException refusal) {
            if (!refusal.code().equals("NEEDS_REREAD")) {
                throw new AssertionError(query + " " + query.binds() + " is refused", refusal);
            }
        }
        Request again = options.apply(request(query));
        register(again.reread(reader.inspect(again), "it is compared"), expected);
        return tier;
    }

    /** Follows aggregates of each day's orders in windows that expire, and returns their tier. No time passes. */
    Tier followDaily(String aggregates, String time) {
        Query windows = Query.of(
                "select " + aggregates + " from tumble(orders, " + time + ", '1 day', 'UTC') group by window_start");
        Query days = Query.of("select " + aggregates + " from orders where " + time + " is not null group by cast("
                + time + " as date)");
        return register(request(windows).withRetention(Duration.ofDays(1)), days)
                .tier();
    }

    /** Ends all subscriptions. */
    void forget() {
        followers.keySet().forEach(engine::unregister);
        followers.clear();
    }

    /** Starts the new subscriptions, runs statements as one transaction, and compares each result before and after. */
    void commit(List<Query> writes) throws SQLException {
        if (followers.values().stream().anyMatch(follower -> !follower.compared)) {
            settle();
        }
        connection.setAutoCommit(false);
        for (Query write : writes) {
            try (PreparedStatement statement = oracle.prepare(connection, write)) {
                statement.execute();
            }
        }
        connection.commit();
        connection.setAutoCommit(true);
        List<RowChange> changes = new ArrayList<>();
        for (Map.Entry<Table, List<@Nullable Object[]>> table : contents.entrySet()) {
            List<@Nullable Object[]> now = rowsOf(table.getKey());
            addDifferences(table.getKey(), table.setValue(now), now, changes);
        }
        commits++;
        engine.dispatch(Transaction.of(position(), changes), this);
        settle();
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        Follower follower = followers.get(subscription.id());
        batch.changes().forEach(follower::apply);
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        throw new AssertionError(followers.get(subscription.id()) + " lacks " + cell.column());
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        followers.get(subscription.id()).failure = failure;
    }

    @Override
    public void onRecovered(Registration subscription) {
        followers.get(subscription.id()).failure = null;
    }

    private Request request(Query query) {
        String id = "q" + ++subscriptions;
        return Request.of(id, query).withId(id).withSnapshot();
    }

    private Registration register(Request request, Query expected) {
        Registration registration = engine.register(request);
        followers.put(registration.id(), new Follower(expected, registration));
        return registration;
    }

    private void settle() throws SQLException {
        List<Read> failed = new ArrayList<>();
        do {
            for (Read read = engine.nextRead(); read != null; read = engine.nextRead()) {
                if (answers(read)) {
                    read.close();
                } else {
                    failed.add(read);
                }
            }
            commits++;
            engine.dispatch(Transaction.of(position()), this);
        } while (engine.awaitsCommit() && failed.isEmpty());
        for (Follower follower : followers.values()) {
            follower.compare();
        }
        failed.forEach(Read::close);
    }

    private boolean answers(Read read) throws SQLException {
        try {
            if (read instanceof FencedRead own) {
                own.prepare(reader);
            }
            boolean whole =
                    session.read(read.sql(), read.binds(), true, view -> read.begin(Fence.at(position())), row -> {
                        read.add(row);
                        return true;
                    });
            assertThat(whole && read.install(this))
                    .as("%s is installed", read.sql())
                    .isTrue();
            return true;
        } catch (RowcastException refusal) {
            read.fail(refusal.code(), refusal.detail(), this);
            return false;
        }
    }

    private String position() {
        return "0/" + Integer.toHexString(commits);
    }

    private static void addDifferences(
            Table table, List<@Nullable Object[]> before, List<@Nullable Object[]> after, List<RowChange> changes) {
        List<@Nullable Object[]> added = new ArrayList<>(after);
        List<Integer> key = table.definition().key();
        for (@Nullable Object[] old : before) {
            @Nullable
            Object[] now = take(
                    added,
                    row -> key.isEmpty()
                            ? Arrays.deepEquals(row, old)
                            : key.stream().allMatch(column -> Objects.deepEquals(row[column], old[column])));
            if (now == null) {
                changes.add(table.delete(old));
            } else if (!Arrays.deepEquals(old, now)) {
                changes.add(table.update(old, now));
            }
        }
        added.forEach(row -> changes.add(table.insert(row)));
    }

    private static <T> @Nullable T take(List<T> items, Predicate<T> test) {
        for (int i = 0; i < items.size(); i++) {
            if (test.test(items.get(i))) {
                return items.remove(i);
            }
        }
        return null;
    }

    private List<@Nullable Object[]> rowsOf(Table table) throws SQLException {
        return rowsOf(Query.of("select * from " + table.sqlName()));
    }

    private List<@Nullable Object[]> rowsOf(Query query) throws SQLException {
        List<@Nullable Object[]> all = new ArrayList<>();
        try (PreparedStatement statement = oracle.prepare(connection, query);
                ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
                @Nullable Object[] row = new Object[rows.getMetaData().getColumnCount()];
                for (int i = 0; i < row.length; i++) {
                    row[i] = oracle.cell(rows, i + 1);
                }
                all.add(row);
            }
        }
        return all;
    }

    private static String shown(Stream<@Nullable Object[]> rows) {
        return rows.map(row -> Arrays.stream(row)
                        .map(cell -> cell instanceof String ? "'" + cell + "'" : cell)
                        .toArray())
                .map(Arrays::deepToString)
                .collect(Collectors.joining(" "));
    }

    /** What a subscriber holds. Any change that does not fit it is an error. */
    private final class Follower {
        final Query query;
        final Registration registration;
        final List<Map.Entry<Row, Row>> held = new ArrayList<>();

        @Nullable
        SubscriptionFailure failure;

        boolean compared;

        Follower(Query query, Registration registration) {
            this.query = query;
            this.registration = registration;
        }

        void apply(Change<Row> change) {
            if (change.kind() == Change.Kind.RESET) {
                held.clear();
                return;
            }
            if (change.kind() != Change.Kind.INSERTED) {
                Row old = change.kind() == Change.Kind.UPDATED ? change.previous() : change.row();
                assertThat(held.remove(Map.entry(change.key(), old)))
                        .as("%s held %s", this, old)
                        .isTrue();
            }
            if (change.kind() != Change.Kind.DELETED) {
                held.add(Map.entry(change.key(), change.row()));
            }
        }

        void compare() {
            compared = true;
            List<@Nullable Object[]> expected;
            try {
                expected = rowsOf(query);
            } catch (SQLException raises) {
                return;
            }
            if (failure != null) {
                assertThat(oracle.excuses(failure))
                        .as("%s may fail with %s", this, failure)
                        .isTrue();
                return;
            }
            // Only equal rows of a table without a primary key may share a key.
            assertThat(held.stream().distinct().map(Map.Entry::getKey))
                    .as("the keys of %s", this)
                    .doesNotHaveDuplicates();
            List<@Nullable Object[]> extra = new ArrayList<>();
            for (Map.Entry<Row, Row> entry : held) {
                @Nullable Object[] cells = new Object[entry.getValue().columns().size()];
                Arrays.setAll(cells, entry.getValue()::get);
                if (take(expected, row -> Arrays.deepEquals(cells, row)) == null) {
                    extra.add(cells);
                }
            }
            extra.removeIf(cells -> take(expected, row -> isSame(cells, row)) != null);
            if (!extra.isEmpty() || !expected.isEmpty()) {
                throw new AssertionError(
                        this + "\n has " + shown(extra.stream()) + "\n and lacks " + shown(expected.stream()));
            }
            JdbcDifferential.this.compared += held.isEmpty() ? 0 : 1;
        }

        private boolean isSame(@Nullable Object[] engines, @Nullable Object[] databases) {
            return engines.length == databases.length
                    && IntStream.range(0, engines.length).allMatch(i -> oracle.same(query, engines[i], databases[i]));
        }

        @Override
        public String toString() {
            return registration.tier() + " " + query + " "
                    + shown(Stream.<@Nullable Object[]>of(query.binds().toArray()));
        }
    }
}
