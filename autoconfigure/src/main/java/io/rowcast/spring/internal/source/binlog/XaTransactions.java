package io.rowcast.spring.internal.source.binlog;

import io.rowcast.engine.RowChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The log has an XA transaction's rows where it is prepared, and its outcome later. They wait here in between. One thread. */
final class XaTransactions {

    private static final int MOST_CHANGES = 100_000;
    private static final int MOST_TRANSACTIONS = 100_000;

    private final Map<String, Held> prepared = new LinkedHashMap<>();

    /** Those whose outcome has come, and would come again after a restart; by its position. */
    private final Deque<Span> ended = new ArrayDeque<>();

    private @Nullable Held open;
    private int size;

    void begin(long position) {
        open = new Held(position);
    }

    void add(RowChange change) {
        Held held = open;
        if (held != null && held.whole) {
            held.changes.add(change);
            if (++size > MOST_CHANGES) {
                forgetRows();
            }
        }
    }

    /** Of the open transaction, if there is one. */
    void forgetRows() {
        if (open != null) {
            drop(open).changes.clear();
            open.whole = false;
        }
    }

    /** The open transaction, if there is one, has been committed without being prepared. */
    void committed() {
        if (open != null) {
            drop(open);
            open = null;
        }
    }

    void prepare(String xid) {
        if (open != null) {
            prepared.put(xid, open);
            open = null;
        }
        if (prepared.size() > MOST_TRANSACTIONS) {
            drop(Objects.requireNonNull(
                    prepared.remove(prepared.keySet().iterator().next())));
        }
    }

    /** Returns its rows; null if they are not known. */
    @Nullable
    List<RowChange> end(long position, String xid) {
        Held held = prepared.remove(xid);
        if (held == null) {
            return null;
        }
        // Past the limit, two make one span.
        Span last = ended.peekLast();
        long start = last != null && ended.size() >= MOST_TRANSACTIONS ? ended.removeLast().start : Long.MAX_VALUE;
        ended.add(new Span(Math.min(start, held.position), position));
        return drop(held).whole ? held.changes : null;
    }

    /** The position from which a stream that goes on after this one must read, to have the rows of each later outcome. */
    long earliest(long released) {
        while (!ended.isEmpty() && ended.element().end <= released) {
            ended.remove();
        }
        long earliest = prepared.isEmpty()
                ? History.NO_REWIND
                : prepared.values().iterator().next().position;
        return Math.min(earliest, ended.stream().mapToLong(Span::start).min().orElse(History.NO_REWIND));
    }

    private Held drop(Held held) {
        size -= held.changes.size();
        return held;
    }

    private record Span(long start, long end) {}

    private static final class Held {

        final long position;
        final List<RowChange> changes = new ArrayList<>();
        boolean whole = true;

        Held(long position) {
            this.position = position;
        }
    }
}
