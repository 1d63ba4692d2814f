package io.rowcast.spring.crash;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.spring.Subscribe;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** The victim's listeners that keep results in a table, and write down whatever the contract does not allow. */
@Transactional
class Folds {

    private final JdbcTemplate jdbc;

    Folds(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Subscribe(id = "rows", sql = Results.ROWS, snapshot = true)
    void rows(ChangeBatch<Row> batch) {
        fold(batch);
    }

    @Subscribe(id = "totals", sql = Results.TOTALS)
    void totals(ChangeBatch<Row> batch) {
        fold(batch);
    }

    @Subscribe(id = "windows", sql = Results.WINDOWS, closeAfter = "3s")
    void windows(ChangeBatch<Row> batch) {
        require(
                batch.changes().stream()
                        .allMatch(
                                change -> change.kind() == Change.Kind.INSERTED || change.kind() == Change.Kind.RESET),
                batch,
                "changes a closed window");
        fold(batch);
    }

    @Subscribe(id = "best", sql = Results.BEST, snapshot = true, allowReread = true)
    void best(ChangeBatch<Row> batch) {
        fold(batch);
    }

    @Subscribe(id = "extremes", sql = Results.EXTREMES)
    void extremes(ChangeBatch<Row> batch) {
        fold(batch);
    }

    void fold(ChangeBatch<Row> batch) {
        int followed = jdbc.update(
                """
                update progress set sequence = sequence + 1, position = ?::pg_lsn, complete = ?
                where subscription = ? and sequence = ? and (complete or position = ?::pg_lsn)""", batch.position(), batch.complete(), batch.subscription(), batch.sequence() - 1, batch.position());
        require(followed == 1, batch, "does not follow the last batch");
        boolean first = batch.sequence() == 1;
        for (Change<Row> change : batch.changes()) {
            require(first == (change.kind() == Change.Kind.RESET), batch, "has " + change.kind() + " out of place");
            first = false;
            if (change.kind() != Change.Kind.RESET) {
                apply(batch, change);
            }
        }
    }

    private void apply(ChangeBatch<Row> batch, Change<Row> change) {
        String id = batch.subscription();
        String key = Results.record(change.key());
        String row = Results.record(change.row());
        String previous = Results.record(change.previous());
        String held = " where subscription = ? and key = ?";
        int written = switch (change.kind()) {
            case INSERTED ->
                jdbc.update(
                        "insert into folded select ?, ?, ? where not exists (select from folded" + held + ")",
                        id,
                        key,
                        row,
                        id,
                        key);
            case UPDATED ->
                jdbc.update("update folded set cells = ?" + held + " and cells = ?", row, id, key, previous);
            default -> jdbc.update("delete from folded" + held + " and cells = ?", id, key, row);
        };
        require(written == 1, batch, change.kind() + " " + row + ", was " + previous + ", does not fit what is held");
    }

    private void require(boolean condition, ChangeBatch<Row> batch, String otherwise) {
        if (!condition) {
            jdbc.update(
                    "insert into violation values (?)",
                    batch.subscription() + " " + batch.sequence() + " at " + batch.position() + " " + otherwise);
        }
    }

    /** Otherwise Rowcast would give their tables a full replica identity. */
    @Transactional
    @ConditionalOnProperty(name = "rowcast.source.setup", havingValue = "verify")
    static class WithoutOldRows {
        private final Folds folds;

        WithoutOldRows(Folds folds) {
            this.folds = folds;
        }

        @Subscribe(id = "leaders", sql = Results.LEADERS, snapshot = true)
        void leaders(ChangeBatch<Row> batch) {
            folds.fold(batch);
        }

        @Subscribe(id = "stock", sql = Results.STOCK, snapshot = true)
        void stock(ChangeBatch<Row> batch) {
            folds.fold(batch);
        }

        @Subscribe(id = "stock-totals", sql = Results.STOCK_TOTALS)
        void stockTotals(ChangeBatch<Row> batch) {
            folds.fold(batch);
        }
    }
}
