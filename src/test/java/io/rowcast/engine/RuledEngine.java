package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An engine on a real database, whose reads must find no value that starts with {@link #HIDDEN}. */
final class RuledEngine implements BatchListener {
    static final String HIDDEN = "hidden";

    final SubscriptionEngine engine;
    final List<Read> reads = new ArrayList<>();
    final Map<String, Integer> resets = new HashMap<>();

    private final SampleDatabase database;
    private final JdbcReader reader;
    private final Map<String, StrictFold> folds = new HashMap<>();

    RuledEngine(SampleDatabase database, Connection connection, EngineSettings settings) throws SQLException {
        this.database = database;
        this.engine = new SubscriptionEngine(database.catalog(), settings);
        this.reader = new JdbcReader(database.catalog(), connection, Duration.ofSeconds(30));
    }

    /** As it can be served: by the engine, or else by the database. */
    Request served(Request request) throws SQLException {
        try {
            engine.describe(request);
            return request;
        } catch (RowcastException refusal) {
            if (!refusal.code().equals("NEEDS_REREAD")) {
                throw refusal;
            }
            return request.reread(reader.inspect(request), refusal.detail());
        }
    }

    QueryDescription subscribe(Request asked) throws SQLException {
        Request request = served(asked);
        QueryDescription description = follow(request);
        engine.register(request);
        return description;
    }

    QueryDescription follow(Request request) {
        QueryDescription description = engine.describe(request);
        folds.put(request.id(), new StrictFold(row -> database.print(row, description.columns())));
        return description;
    }

    JdbcReader reader() {
        return reader;
    }

    void dispatch(ChangeLog.Commit commit) {
        engine.dispatch(Transaction.of(commit.position(), commit.changes()).withId(commit.id()), this);
    }

    /** Answers reads until none is wanted, and lets the engine reach their fences. */
    void settle() throws SQLException {
        do {
            for (Read read; (read = engine.nextRead()) != null; read.close()) {
                assertThat(read.failures()).as("attempts at %s", read).isLessThan(50);
                if (reader.run(read, read::begin)) {
                    assertFindsNothingHidden(read);
                    reads.add(read);
                    read.install(this);
                }
            }
        } while (catchUp());
    }

    List<List<@Nullable String>> rows(String id) {
        return List.copyOf(folds.get(id).rows().values());
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        if (batch.changes().stream().anyMatch(change -> change.kind() == Change.Kind.RESET)) {
            resets.merge(subscription.id(), 1, Integer::sum);
        }
        folds.get(subscription.id()).apply(batch, Set.of());
    }

    private boolean catchUp() throws SQLException {
        boolean waits = engine.awaitsCommit();
        if (waits) {
            String end =
                    database.table("select pg_current_wal_insert_lsn()").get(0).get(0);
            engine.dispatch(Transaction.of(end), this);
        }
        return waits;
    }

    private void assertFindsNothingHidden(Read read) throws SQLException {
        try (PreparedStatement statement = database.connection().prepareStatement(read.sql())) {
            for (int i = 0; i < read.binds().size(); i++) {
                statement.setObject(i + 1, read.binds().get(i), Types.OTHER);
            }
            ResultSet rows = statement.executeQuery();
            while (rows.next()) {
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    assertThat(String.valueOf(rows.getString(i))).as(read.sql()).doesNotContain(HIDDEN);
                }
            }
        }
    }
}
