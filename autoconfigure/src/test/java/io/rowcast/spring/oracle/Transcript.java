package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One subscription with a snapshot, whose changes and rows read as short lines of text. */
final class Transcript implements AutoCloseable {

    private final Rowcast rowcast;
    private final Subscription subscription;
    private final List<String> unread = new ArrayList<>();
    private final Map<Row, String> rows = new LinkedHashMap<>();

    /** Returns once the snapshot is in. It is among the {@link #rows}, and not among the {@link #changes}. */
    Transcript(Rowcast rowcast, Tier tier, String sql) {
        this.rowcast = rowcast;
        this.subscription = rowcast.subscribe(LiveQuery.sql(sql).withSnapshot(), this::receive);
        assertThat(subscription.tier()).as(subscription.reason()).isEqualTo(tier);
        changes();
    }

    /** What has been committed since the last call, such as {@code UPDATED red 2}. */
    List<String> changes() {
        rowcast.sync(Patience.LIMIT);
        synchronized (this) {
            List<String> lines = List.copyOf(unread);
            unread.clear();
            return lines;
        }
    }

    List<String> rows() {
        rowcast.sync(Patience.LIMIT);
        synchronized (this) {
            return List.copyOf(rows.values());
        }
    }

    @Override
    public void close() {
        subscription.close();
    }

    private synchronized void receive(ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            String cause = change.cause() == Change.Cause.WRITE ? "" : " by " + change.cause();
            unread.add(change.kind() + (change.row() == null ? "" : " " + text(change.row())) + cause);
            switch (change.kind()) {
                case RESET -> rows.clear();
                case DELETED -> rows.remove(change.key());
                default -> rows.put(change.key(), text(change.row()));
            }
        }
    }

    private static String text(Row row) {
        return IntStream.range(0, row.columns().size())
                .mapToObj(row::get)
                .map(cell -> cell instanceof BigDecimal number ? number.toPlainString() : String.valueOf(cell))
                .collect(Collectors.joining(" "));
    }
}
