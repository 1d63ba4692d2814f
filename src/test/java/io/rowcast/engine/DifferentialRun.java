package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows queries on {@code sample} in the engine, and lists where that differs from the database. */
final class DifferentialRun {

    /** In these, one operand can decide the result, so either side may skip the other and miss its error. */
    private static final Pattern SKIPS_OPERANDS =
            Pattern.compile("(?i)\\b(and|or|in|any|all|is|null)\\b|\\) [<>=!]+ .*\\(");

    private record Followed(SampleQuery query, List<Column> columns, StrictFold fold) {}

    /**
     * What the engine makes of one row image alone: the result rows, the subscriptions that fail on it, and those among
     * them that say they do not reproduce it.
     */
    private record Probe(Map<String, Row> rows, Set<String> failing, Set<String> declining) {}

    private final SampleDatabase database;
    private final SubscriptionEngine engine;
    private final Table table;
    private final Map<String, Followed> followed = new LinkedHashMap<>();
    private final Map<List<@Nullable String>, Probe> probes = new HashMap<>();
    private final List<String> differences = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private final List<String> tolerated = new ArrayList<>();
    private int requests;
    private int transactions;
    private int rowsCompared;
    private int errorsShared;
    private int errorsSkipped;

    DifferentialRun(SampleDatabase database) {
        this.database = database;
        this.engine = new SubscriptionEngine(database.catalog());
        this.table = database.catalog().table("sample");
    }

    /** Registers a query while the table is empty. What the database refuses, the engine must refuse too. */
    void follow(SampleQuery query) throws SQLException {
        List<String> expected;
        try {
            expected = database.describe(query);
        } catch (SQLException invalid) {
            if (refusal(query).isEmpty()) {
                boolean syntax = "42601".equals(invalid.getSQLState());
                (syntax ? tolerated : differences)
                        .add(query.inlined() + "\n  is accepted, despite " + invalid.getMessage());
            }
            return;
        }
        Optional<RowcastException> refusal = refusal(query);
        if (refusal.isPresent()) {
            boolean honest = refusal.get().code().equals("NEEDS_REREAD");
            (honest ? refusals : differences)
                    .add(query.inlined() + "\n  " + refusal.get().getMessage());
            return;
        }
        List<Column> columns = engine.describe(query.query()).columns();
        if (!columns.toString().equals(expected.toString())) {
            differences.add(query.inlined() + "\n  has the columns " + columns + ", not " + expected);
            return;
        }
        if (database.raises(query)) {
            // A constant in it fails while the database plans it, so it has no result for any row.
            return;
        }
        String id = engine.register("consumer" + requests++, query.query()).id();
        followed.put(id, new Followed(query, columns, new StrictFold(row -> database.print(row, columns))));
    }

    /** Dispatches a transaction that the database has just committed, and compares every result. */
    void dispatch(List<SampleWriter.Write> writes) throws SQLException {
        Outcome outcome = engine.dispatch(Transaction.of(
                "0/" + ++transactions,
                writes.stream().map(write -> write.on(table)).toList()));
        assertThat(outcome.unanswered()).isEmpty();
        Map<String, List<ChangeBatch<Row>>> batches =
                outcome.batches().stream().collect(Collectors.groupingBy(ChangeBatch::subscription));
        Set<String> failed = failing(outcome, "");
        List<List<@Nullable String>> images = writes.stream()
                .flatMap(write -> Stream.of(write.before(), write.after()))
                .filter(Objects::nonNull)
                .toList();
        Map<Integer, List<@Nullable String>> current = database.rows("select * from sample");
        for (String id : List.copyOf(followed.keySet())) {
            Followed subscription = Objects.requireNonNull(followed.get(id));
            try {
                Set<Integer> failedKeys = checkFailure(id, images, current, failed.contains(id));
                batches.getOrDefault(id, List.of())
                        .forEach(batch -> subscription.fold().apply(batch, failedKeys));
                compare(id, subscription, current, failedKeys);
            } catch (AssertionError difference) {
                differences.add(subscription.query().inlined() + "\n  " + difference.getMessage());
                followed.remove(id);
            }
        }
    }

    List<String> differences() {
        return differences;
    }

    /** The queries that the database runs and the engine refuses as needing a re-read. */
    List<String> refusals() {
        return refusals;
    }

    /** The queries that the engine takes although the database's grammar does not. */
    List<String> tolerated() {
        return tolerated;
    }

    List<SampleQuery> followed() {
        return followed.values().stream().map(Followed::query).toList();
    }

    int rowsCompared() {
        return rowsCompared;
    }

    /** How often both sides raised for a row. */
    int errorsShared() {
        return errorsShared;
    }

    /** How often only one side raised, because the other could skip the operand or the engine declined the row. */
    int errorsSkipped() {
        return errorsSkipped;
    }

    private Optional<RowcastException> refusal(SampleQuery query) {
        try {
            engine.unregister(engine.register("trial", query.query()).id());
            return Optional.empty();
        } catch (RowcastException refusal) {
            return Optional.of(refusal);
        } catch (RuntimeException fault) {
            throw new AssertionError(query.inlined(), fault);
        }
    }

    /** Returns the keys of the images that fail. A failure is due if one of them stays, and needs one of them. */
    private Set<Integer> checkFailure(
            String id,
            List<List<@Nullable String>> images,
            Map<Integer, List<@Nullable String>> current,
            boolean reported) {
        Set<Integer> keys = new HashSet<>();
        for (List<@Nullable String> image : images) {
            if (probe(image).failing().contains(id)) {
                keys.add(Integer.valueOf(image.get(0)));
                if (!reported && current.containsValue(image) && images.indexOf(image) == images.lastIndexOf(image)) {
                    throw new AssertionError("no failure was reported for " + image);
                }
            }
        }
        if (reported && keys.isEmpty()) {
            throw new AssertionError("a failure was reported that no row causes");
        }
        return keys;
    }

    private void compare(
            String id, Followed subscription, Map<Integer, List<@Nullable String>> current, Set<Integer> failedKeys)
            throws SQLException {
        StrictFold fold = subscription.fold();
        for (int key : failedKeys) {
            Row row = current.containsKey(key) ? probe(current.get(key)).rows().get(id) : null;
            fold.repair(key, row == null ? null : database.print(row, subscription.columns()));
        }
        assertThat(current.keySet())
                .containsAll(
                        fold.rows().keySet().stream().map(Integer.class::cast).toList());
        SampleDatabase.Answer answer = database.answer(subscription.query(), current.keySet());
        current.forEach((key, image) -> {
            boolean fails = probe(image).failing().contains(id);
            boolean raises = answer.raising().contains(key);
            if (fails && raises) {
                errorsShared++;
            } else if (probe(image).declining().contains(id)) {
                errorsSkipped++;
            } else if (fails != raises
                    && SKIPS_OPERANDS.matcher(subscription.query().inlined()).find()) {
                errorsSkipped++;
            } else if (fails
                    || raises
                    || !Objects.equals(fold.rows().get(key), answer.rows().get(key))) {
                throw new AssertionError("gives "
                        + (fails ? "a failure" : fold.rows().get(key)) + ", not "
                        + (raises ? "an error" : answer.rows().get(key)) + ", for " + cellsRead(subscription, image));
            } else if (answer.rows().containsKey(key)) {
                rowsCompared++;
            }
        });
    }

    private List<String> cellsRead(Followed subscription, List<@Nullable String> image) {
        return engine.describe(subscription.query().query()).columnsRead().stream()
                .map(column -> column.name() + "="
                        + SampleColumn.quote(image.get(table.columns().indexOf(column))))
                .toList();
    }

    private Probe probe(List<@Nullable String> image) {
        return probes.computeIfAbsent(image, cells -> {
            Outcome outcome = engine.matchRows(Transaction.of("probe", table.insert(cells.toArray())));
            Map<String, Row> rows = new HashMap<>();
            outcome.batches()
                    .forEach(batch -> rows.put(
                            batch.subscription(), batch.changes().get(0).row()));
            return new Probe(rows, failing(outcome, ""), failing(outcome, "Rowcast does not reproduce"));
        });
    }

    private static Set<String> failing(Outcome outcome, String words) {
        return outcome.failures().stream()
                .filter(failure -> failure.message().contains(words))
                .map(SubscriptionFailure::subscription)
                .collect(Collectors.toSet());
    }
}
