package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.ReadStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one of a retained result's scans. */
final class ScanRead extends FencedRead {
    private final RetainedResult result;
    private final Query query;
    private final int number;
    private final SharedScan shared;
    private final SharedRows rows;
    private final boolean startedAlone;
    private final ScanLoad load;

    private volatile boolean foundNoRoom;

    /** @param number its place among the plan's scans */
    ScanRead(RetainedPart part, Query query, SharedScan shared, int number) {
        super(part.result);
        this.result = part.result;
        readAs(shared.rows.readerOf(result), shared.spec::passesNothing);
        this.query = query;
        this.number = number;
        this.shared = shared;
        this.rows = shared.rows;
        this.startedAlone = reads.retention().loads().isEmpty();
        this.load = new ScanLoad(shared, part);
    }

    @Override
    public List<Registration> starting() {
        return List.copyOf(result.waiting());
    }

    @Override
    public void add(@Nullable String[] texts) {
        take(rows.parse(texts));
    }

    @Override
    Table table() {
        return rows.table;
    }

    @Override
    void addTableRow(@Nullable Object[] row) {
        if (load.rows.concerns(row)) {
            take(rows.cellsOf(row));
        }
    }

    private void take(@Nullable Object[] cells) {
        load.rows.add(cells);
        foundNoRoom = reads.retention().loads().isFull();
        if (foundNoRoom || load.rows.bytes() > result.quota()) {
            throw ErrorCode.QUOTA_EXCEEDED.exception("the rows of " + rows.table + " that it needs do not fit");
        }
    }

    @Override
    ReadStatement writeStatement() {
        return reads.scan(query, number, rows.columns);
    }

    @Override
    boolean hasOverflowed() {
        return load.hasOverflowed();
    }

    @Override
    void publish(Fence read, Publisher publisher) {
        if (load.isCurrent()) {
            load.install(read);
        }
        result.proceed();
        reads.retention().catchUp(publisher);
    }

    @Override
    void failed(String code, String message, Publisher publisher) {
        if (!code.equals(ErrorCode.QUOTA_EXCEEDED.name())) {
            super.failed(code, message, publisher);
        } else if (!foundNoRoom || !reads.retention().loads().thinOut(startedAlone)) {
            // Each of the others would read as much to find the same.
            shared.results().stream()
                    .filter(user -> shared.results().contains(user) && (foundNoRoom || user.quota() <= result.quota()))
                    .forEach(user -> user.retire(foundNoRoom, false, publisher));
        }
    }

    /** Without room, it is read again alone, or a re-read takes its place. */
    @Override
    boolean endsTheWait(String code) {
        return !code.equals(ErrorCode.QUOTA_EXCEEDED.name());
    }

    @Override
    List<ReadingSubscriber> audience() {
        return result.audienceOfFailure();
    }

    @Override
    void release() {
        if (!load.isInstalled()) {
            load.abandon();
        }
    }
}
