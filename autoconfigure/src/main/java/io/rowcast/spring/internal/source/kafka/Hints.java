package io.rowcast.spring.internal.source.kafka;

import io.rowcast.RowcastException;
import io.rowcast.cdc.ChangeParser;
import io.rowcast.cdc.ChangeSink;
import io.rowcast.cdc.Commit;
import io.rowcast.cdc.ParserSettings;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Deadline;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Turns messages into the changes that make queries be read again. A truncation stands for "any row may have changed", and is
 * what becomes of all that is in doubt. One thread at a time.
 */
final class Hints implements ChangeSink {

    private static final Log LOG = LogFactory.getLog(Hints.class);

    /** More than a server can have open. */
    private static final int MOST_UNSEEN = 10_000;

    private static final Duration ERROR_INTERVAL = Duration.ofMinutes(1);

    private final Set<Table> watched;
    private final boolean trustValues;
    private final Supplier<ChangeParser> parsers;

    /** For each watched table and each of its partitions. */
    private final Map<Table, Table> roots = new HashMap<>();

    private final List<Hint> hints = new ArrayList<>();
    private final Set<Table> stale = new LinkedHashSet<>();

    /** The tables of transactions that the database did not show yet when their messages came. */
    private final Map<Long, Set<Table>> unseen = new HashMap<>();

    private ChangeParser parser;
    private long transactionId = Commit.NO_ID;
    private Deadline nextError = Deadline.after(Duration.ZERO);

    /** @throws RowcastException if an option is wrong */
    Hints(Catalog catalog, Set<Table> watched, TopicSettings settings) {
        this.watched = watched;
        this.trustValues = settings.trustValues();
        for (Table table : catalog.tables()) {
            for (Optional<Table> above = Optional.of(table);
                    above.isPresent();
                    above = catalog.partitionParent(above.get())) {
                if (watched.contains(above.get())) {
                    roots.put(table, above.get());
                }
            }
        }
        ParserSettings parsing = ParserSettings.defaults().withTables(roots.keySet());
        for (Map.Entry<String, String> option : settings.options().entrySet()) {
            parsing = parsing.withOption(option.getKey(), option.getValue());
        }
        ParserSettings complete = parsing;
        this.parsers = () -> settings.format().apply(catalog, complete);
        this.parser = parsers.get();
    }

    /** @param place of the message, for the log */
    void read(byte[] message, Supplier<String> place) {
        try {
            parser.parse(ByteBuffer.wrap(message), this);
        } catch (RowcastException e) {
            if (nextError.hasPassed()) {
                nextError = Deadline.after(ERROR_INTERVAL);
                LOG.error("The message at " + place.get() + " cannot be read, so every query is read again for it and"
                        + " for any other such message. Check rowcast.source.kafka.format and options. Cause: "
                        + e.detail().replaceFirst("^message \\d+: ", ""));
            }
            parser = parsers.get();
            doubtAll();
        }
    }

    void doubtAll() {
        stale.addAll(watched);
    }

    /** Whether {@link #take} has transactions to ask about. */
    boolean hasTransactions() {
        return !hints.isEmpty() || !unseen.isEmpty();
    }

    /**
     * Each change must be committed on its own: two that cancel out would hide a state that a read may have seen.
     *
     * @param visible whether the database has been found to show a transaction since its messages were read
     */
    List<RowChange> take(LongPredicate visible) {
        LongPredicate shown = id -> id == Commit.NO_ID || unseen.size() >= MOST_UNSEEN || visible.test(id);
        for (long id : List.copyOf(unseen.keySet())) {
            if (shown.test(id)) {
                stale.addAll(unseen.remove(id));
            }
        }
        List<RowChange> changes = new ArrayList<>();
        for (Hint hint : hints) {
            Table table = hint.change().table();
            Table root = roots.getOrDefault(table, table);
            if (!shown.test(hint.transactionId())) {
                unseen.computeIfAbsent(hint.transactionId(), id -> new LinkedHashSet<>())
                        .add(root);
            } else if (trustValues && root.equals(table)) {
                changes.add(hint.change());
            } else {
                stale.add(root);
            }
        }
        hints.clear();
        changes.removeIf(change -> stale.contains(change.table()));
        stale.forEach(table -> changes.add(table.truncate()));
        stale.clear();
        return changes;
    }

    @Override
    public void begin(long id) {
        transactionId = id;
    }

    @Override
    public void change(RowChange change) {
        hints.add(new Hint(change, transactionId));
    }

    @Override
    public void commit(Commit commit) {}

    @Override
    public void abort() {}

    private record Hint(RowChange change, long transactionId) {}
}
