package io.rowcast.spring.internal.source.binlog;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.TableVersion;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.TransactionFeed;
import io.rowcast.spring.internal.source.TransactionSink;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A server whose binary log is ready to be read, and the schema history that grows while it is. */
final class PreparedBinlog implements PreparedSource, BinlogSource.Notes {

    /** Past this many statements a new start replaces them with a base. */
    private static final int MOST_STATEMENTS = 1000;

    private final BinlogStream.Target target;
    private final Origin origin;
    private final long head;
    private final History atStart;
    private final Control control;
    private final BinlogStream.Factory streams;
    private volatile History history;
    private volatile ByteBuffer notes;
    private volatile @Nullable TransactionFeed feed;
    private int laterStatements;

    /** @param head where the log ended at this start, of which the catalog tells */
    PreparedBinlog(
            BinlogStream.Target target,
            Origin origin,
            long head,
            History history,
            Control control,
            BinlogStream.Factory streams) {
        this.target = target;
        this.origin = origin;
        this.head = head;
        this.atStart = history;
        this.history = history;
        this.notes = ByteBuffer.wrap(history.bytes());
        this.control = control;
        this.streams = streams;
    }

    @Override
    public Set<Table> tables() {
        return target.tables();
    }

    @Override
    public String tableIdentity(Table table) {
        Map<String, String> columns = table.columns().stream()
                .map(Column::name)
                .collect(Collectors.toMap(name -> name, name -> Long.toString(atStart.breakOf(table, name))));
        return TableVersion.of(Positions.text(atStart.breakOf(table)), "", columns)
                .text();
    }

    @Override
    public Origin origin() {
        return origin;
    }

    @Override
    public ByteBuffer notes() {
        return notes;
    }

    @Override
    public void nudge() throws SQLException {
        control.nudge();
    }

    @Override
    public String channel() {
        return "the binary log, from " + target.file() + ":" + target.offset();
    }

    @Override
    public ChangeSource newSource(TransactionSink sink, Consumer<Discontinuity> broken) {
        TransactionFeed made =
                new TransactionFeed(sink, Positions.parse(origin.bookmark().position()));
        feed = made;
        return new BinlogSource(made, control, this, broken, reader -> streams.create(target, reader));
    }

    BinlogKind.LeftOff leftOff() {
        TransactionFeed used = feed;
        Bookmark start = origin.bookmark();
        return new BinlogKind.LeftOff(
                used == null ? start : new Bookmark(Positions.text(used.released()), start.sourceIdentity()), history);
    }

    @Override
    public void statement(History.Entry statement, Set<Table> named) {
        update(history.with(statement));
        breakAt(
                statement.position(),
                table -> Disruptions.disrupts(statement.sql(), table.schema(), table.name(), named.contains(table)),
                "has been replaced or altered, which may have changed rows without logging them");
        alterColumns(statement, named);
        if (statement.position() > head && ++laterStatements > MOST_STATEMENTS) {
            throw new Discontinuity(Discontinuity.Kind.KEPT, "the schema history is due to be shortened");
        }
    }

    @Override
    public void breakAt(long position, Predicate<Table> affected, String reason) {
        List<Table> broken = target.tables().stream()
                .filter(table -> position > history.breakOf(table) && affected.test(table))
                .toList();
        if (!broken.isEmpty()) {
            Map<String, Long> breaks = new HashMap<>(history.breaks());
            // One reset covers all of a migration that ran before this start.
            broken.forEach(table -> breaks.put(table.sqlName(), Math.max(head, position)));
            update(history.withBreaks(breaks));
            throw Discontinuity.altered(broken + " " + reason);
        }
    }

    @Override
    public long rewind() {
        return history.rewind();
    }

    @Override
    public void rewindTo(long position) {
        update(history.withRewind(position));
    }

    private void update(History next) {
        history = next;
        notes = ByteBuffer.wrap(next.bytes());
    }

    private void alterColumns(History.Entry statement, Set<Table> named) {
        Map<String, Long> breaks = new HashMap<>(history.breaks());
        List<Table> altered = new ArrayList<>();
        for (Table table : named) {
            List<String> columns = brokenColumns(statement, table);
            columns.forEach(column -> breaks.put(History.keyOf(table, column), Math.max(head, statement.position())));
            if (!columns.isEmpty() || (statement.position() > head && Disruptions.addsColumn(statement.sql()))) {
                altered.add(table);
            }
        }
        if (!altered.isEmpty()) {
            update(history.withBreaks(breaks));
            throw Discontinuity.altered("the columns of " + altered + " have been altered");
        }
    }

    /** Those that no reset has covered yet. A generated column may follow any other. */
    private List<String> brokenColumns(History.Entry statement, Table table) {
        Set<String> columns = new HashSet<>(Disruptions.columns(statement.sql()));
        if (!columns.isEmpty()) {
            table.columns().stream().filter(Column::generated).forEach(column -> columns.add(column.name()));
        }
        // A name that the catalog lacks is not remembered, so it must not stop each start that passes the statement.
        return columns.stream()
                .filter(name -> statement.position() > Math.max(history.breakOf(table), history.breakOf(table, name)))
                .filter(name -> statement.position() > head
                        || table.columns().stream().anyMatch(own -> own.name().equalsIgnoreCase(name)))
                .toList();
    }
}
