package io.rowcast.server.internal.match;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.cdc.ChangeSink;
import io.rowcast.cdc.Commit;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Column;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.Fence;
import io.rowcast.engine.Query;
import io.rowcast.engine.QueryDescription;
import io.rowcast.engine.Read;
import io.rowcast.engine.Registration;
import io.rowcast.engine.Request;
import io.rowcast.engine.ResultListener;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.engine.UnansweredCell;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One query's result, from empty tables. Where the stream has only an old row's key, an engine holds the rows, since it sees
 * each from its insert on. For a plain filter a second one, which holds nothing, takes over if the first cannot go on.
 */
final class LiveResult implements ChangeSink {

    static final String ID = "match";

    private static final String START = "0/0";
    private static final Set<String> CANNOT_HOLD = Set.of("OUT_OF_STEP", "QUOTA_EXCEEDED");
    private static final Set<Class<?>> INEXACT = Set.of(BigDecimal.class, Double.class, Float.class);

    private final Request request;
    private final QueryDescription description;
    private final Printer printer;
    private final Set<String> numbers;
    private final String advice;
    private Follower leader;
    private @Nullable Follower standby;

    /** The last column that the standby has missed. */
    private String lacking = "";

    /** {@code onNumbers} says how to make the stream tell decimals and floats; null if it does. */
    LiveResult(Catalog catalog, String sql, @Nullable String onNumbers, Function<QueryDescription, Printer> printers) {
        // The input has every value, so a key need hide none. It is the same in each run.
        EngineSettings settings = EngineSettings.defaults().withKeySecret(ID.getBytes(StandardCharsets.UTF_8));
        SubscriptionEngine plain = new SubscriptionEngine(catalog, settings);
        SubscriptionEngine holding = new SubscriptionEngine(catalog, settings.withPartialOldRows(keyOnly(catalog)));
        this.request = Request.of(ID, Query.of(sql)).withId(ID);
        this.description = plain.describe(request);
        this.printer = printers.apply(description);
        this.numbers = description.tables().stream()
                .flatMap(table -> table.columns().stream())
                .filter(column -> INEXACT.contains(column.javaType()))
                .map(Column::name)
                .collect(Collectors.toSet());
        this.advice = onNumbers == null || numbers.isEmpty() ? "" : ". " + onNumbers;
        boolean holds = holdsRows(holding, request);
        this.leader = new Follower(holds ? holding : plain, true);
        this.standby = holds && description.tier() == Tier.MATCH ? new Follower(plain, false) : null;
    }

    QueryDescription description() {
        return description;
    }

    Printer printer() {
        return printer;
    }

    void start() {
        leader.start();
        if (standby != null) {
            standby.start();
        }
    }

    @Override
    public void change(RowChange change) {
        leader.sink.change(change);
        if (standby != null) {
            standby.sink.change(change);
        }
    }

    @Override
    public void commit(Commit commit) {
        leader.sink.commit(commit);
        Follower second = standby;
        if (second != null) {
            second.heard = !leader.heard;
            second.sink.commit(commit);
            // It has printed all but the rows of which it lacks a value.
            boolean lacksValue = leader.heard && leader.engine.nextRead() != null;
            if (lacksValue) {
                reportUnanswered(lacking);
            }
            if (lacksValue || second.heard) {
                leader = second;
                leader.heard = true;
                standby = null;
            }
        }
        if (leader.engine.nextRead() != null) {
            throw new BadInput("from here on, only the database could tell the result. The input must start from empty"
                    + " tables, and have each value that the query needs" + advice);
        }
    }

    @Override
    public void abort() {
        leader.sink.abort();
        if (standby != null) {
            standby.sink.abort();
        }
    }

    private void reportUnanswered(String column) {
        printer.report("UNANSWERED: a change is left out, because the stream does not tell its value of column "
                + column + (numbers.contains(column) ? advice : ""));
    }

    private static boolean holdsRows(SubscriptionEngine engine, Request request) {
        try {
            return engine.describe(request).tier() == Tier.RETAIN;
        } catch (RowcastException refusal) {
            return false;
        }
    }

    /** A partitioned table's own replica identity does not count. */
    private static Set<Table> keyOnly(Catalog catalog) {
        Set<Table> partitioned = new HashSet<>();
        catalog.tables().forEach(table -> catalog.partitionParent(table).ifPresent(partitioned::add));
        Set<Table> keyOnly = new HashSet<>();
        // Their DDL cannot say what the input has.
        boolean unsure = Set.of("sqlite", "h2").contains(catalog.dialectName());
        for (Table table : catalog.tables()) {
            if (!partitioned.contains(table) && (unsure || !table.logsOldRows()) && table.logsOldKeys()) {
                for (Table each = table;
                        each != null;
                        each = catalog.partitionParent(each).orElse(null)) {
                    keyOnly.add(each);
                }
            }
        }
        keyOnly.removeIf(table -> table.key().isEmpty());
        return keyOnly;
    }

    /** An engine with the subscription, whose output is printed while it is heard. */
    private final class Follower implements ResultListener {

        private final SubscriptionEngine engine;
        private final ChangeSink sink;
        private boolean heard;

        Follower(SubscriptionEngine engine, boolean heard) {
            this.engine = engine;
            this.sink = ChangeSink.dispatchingTo(engine, this);
            this.heard = heard;
        }

        /** Answers the first reads with no rows. */
        void start() {
            engine.register(request);
            for (Read next = engine.nextRead(); next != null; next = engine.nextRead()) {
                try (Read read = next) {
                    if (!read.begin(Fence.postgres("1:1:", START)) || !read.install(this)) {
                        throw new IllegalStateException("The engine has refused a read before any change");
                    }
                }
            }
            engine.dispatch(Transaction.of(START), this);
        }

        @Override
        public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
            if (heard) {
                printer.print(batch);
            }
        }

        @Override
        public void onUnanswered(Registration subscription, UnansweredCell cell) {
            if (heard) {
                reportUnanswered(cell.column());
            } else {
                lacking = cell.column();
            }
        }

        @Override
        public void onFailure(Registration subscription, SubscriptionFailure failure) {
            if (heard && standby != null && CANNOT_HOLD.contains(failure.code())) {
                heard = false;
            } else if (heard) {
                printer.report(failure.code() + ": " + failure.message());
            }
        }
    }
}
