package io.rowcast.spring.internal.cluster;

import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.source.pieces.Piece;
import io.rowcast.spring.internal.source.pieces.PieceReader;
import io.rowcast.spring.internal.store.RelayTables;
import io.rowcast.spring.internal.store.RelayTables.Row;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A follower's way through the relay. It takes only openings until one answers its request for rows, and from then on every
 * transaction, or throws a {@link Discontinuity}. One thread at a time, except where it says otherwise.
 */
final class RelayReader {

    private final Membership membership;
    private final RelayTables tables;
    private final StoredFormat format;
    private final Outline needs;

    /** The opening that it goes on from. */
    private final CompletableFuture<Opening> joined = new CompletableFuture<>();

    // Guarded by this. A new future stands for a demand that has been taken back.
    private volatile CompletableFuture<Boolean> flowing = new CompletableFuture<>();
    private volatile boolean demanded;

    private volatile @Nullable TransactionSink sink;

    private long offset;
    private long request = Membership.newId();

    /** What its request is to complete; null if that is not for rows. */
    private @Nullable CompletableFuture<Boolean> askedFor;

    /** Where it was when they last ceased to flow. */
    private @Nullable String leftAt;

    private long beats = Membership.newId();

    /** Where the last transaction ends that it has had. Null until they flow. */
    private @Nullable String position;

    private @Nullable PieceReader pieces;

    /** @param place where an earlier start has left off; null to begin with the holder's answer */
    RelayReader(Membership membership, RelayTables tables, StoredFormat format, Outline needs, @Nullable Place place) {
        this.membership = membership;
        this.tables = tables;
        this.format = format;
        this.needs = needs;
        if (place != null
                && ownPart(place.from().outline()).size() == needs.watched().size()) {
            offset = place.offset();
            position = place.from().position();
            demanded = true;
            askedFor = flowing;
            flowing.complete(true);
            joined.complete(place.from());
        } else {
            offset = tables.end();
        }
    }

    /** On any thread. */
    CompletableFuture<Opening> joined() {
        return joined;
    }

    /** Asks for rows, if it has not yet. On any thread. */
    synchronized CompletableFuture<Boolean> demand() {
        demanded = true;
        return flowing;
    }

    /** Asks for no more rows, unless somebody still waits for the first. On any thread. */
    synchronized void relinquish() {
        if (flowing.isDone()) {
            demanded = false;
            flowing = new CompletableFuture<>();
        }
    }

    /** On any thread. */
    boolean isFlowing() {
        return flowing.isDone();
    }

    boolean isDemanded() {
        return demanded;
    }

    /** Transactions wait in the relay until then. On any thread. */
    void feed(TransactionSink newSink) {
        sink = newSink;
    }

    /** Where the last transaction ends that the sink has taken, or where it started. */
    String position() {
        String reached = position == null ? leftAt : position;
        return reached == null ? joined.join().position() : reached;
    }

    /** Whether it has a request that it has not made yet. */
    boolean isBeatDue() {
        return isUnasked(wanted());
    }

    /** Makes its request, and tells the holder how far it has read. */
    void beat() {
        CompletableFuture<Boolean> wanted = wanted();
        if (isUnasked(wanted)) {
            cease();
            request = Membership.newId();
            askedFor = wanted;
        }
        tables.put(
                new RelayTables.Reader(membership.id(), request, askedFor != null, needs.toBytes(), offset, ++beats));
        if (tables.end() < offset) {
            throw lost("the store has been put back");
        }
    }

    /** Takes the next rows, and says whether there were any. */
    boolean read(BooleanSupplier stopped) throws InterruptedException {
        long before = offset;
        for (Row row : tables.read(offset, askedFor != null)) {
            if (row.start() != offset && !joined.isDone()) {
                // Until the holder has seen its request, it keeps nothing for it. The next beat asks again.
                request = Membership.newId();
            } else if (row.start() != offset) {
                throw lost("this instance has fallen further behind than rowcast.cluster.relay-size");
            }
            if (row.isOpening()) {
                open(Opening.parse(Objects.requireNonNull(row.payload())), row.end());
            } else if (position != null && !deliver(position, Objects.requireNonNull(row.payload()), stopped)) {
                break;
            }
            offset = row.end();
        }
        return offset != before;
    }

    private synchronized @Nullable CompletableFuture<Boolean> wanted() {
        return demanded ? flowing : null;
    }

    @SuppressWarnings("ReferenceEquality") // Each demand has a future of its own.
    private boolean isUnasked(@Nullable CompletableFuture<Boolean> wanted) {
        return wanted != askedFor;
    }

    private void cease() {
        if (pieces != null) {
            pieces.abort();
        }
        leftAt = position == null ? leftAt : position;
        position = null;
        pieces = null;
    }

    private boolean deliver(String after, byte[] payload, BooleanSupplier stopped) throws InterruptedException {
        TransactionSink target = sink;
        if (target == null) {
            return false;
        }
        PieceReader reader = pieces == null ? new PieceReader(format, target, after) : pieces;
        pieces = reader;
        for (byte[] piece : Outbox.pieces(payload)) {
            if (stopped.getAsBoolean()) {
                return false;
            }
            reader.accept(Piece.parse(piece), () -> {});
        }
        position = reader.position();
        return true;
    }

    private void open(Opening opening, long end) {
        if (pieces != null) {
            pieces.abort();
        }
        boolean answers = opening.requests().contains(request);
        if (!joined.isDone()) {
            if (answers) {
                joined.complete(opening);
            }
            return;
        }
        if (opening.afterGap()) {
            throw lost("the lease's holder has found a gap");
        }
        String reached = position;
        if (reached != null && !opening.hasRows()) {
            throw lost("the lease's holder has stopped relaying, since this instance was silent for too long");
        }
        if (reached != null && Positions.isAfter(opening.position(), reached)) {
            throw lost(
                    "the lease's holder goes on from " + opening.position() + ", and this instance is at " + reached);
        }
        if (!ownPart(opening.outline()).equals(ownPart(joined.join().outline()))) {
            if (reached != null) {
                membership.keepPlace(new Place(end, opening.at(reached)));
            }
            throw new Discontinuity(Discontinuity.Kind.HANDED_OVER, "a watched table has changed");
        }
        if (reached == null && answers && askedFor != null && opening.hasRows()) {
            // A new holder may go on from before what the sink has had.
            position = leftAt != null && Positions.isAfter(leftAt, opening.position()) ? leftAt : opening.position();
            askedFor.complete(true);
        }
    }

    private List<Outline.Watched> ownPart(Outline outline) {
        return outline.watched().stream()
                .filter(one -> needs.watched().stream()
                        .anyMatch(own ->
                                own.schema().equals(one.schema()) && own.name().equals(one.name())))
                .toList();
    }

    private static Discontinuity lost(String reason) {
        return new Discontinuity(Discontinuity.Kind.LOST, reason);
    }

    /** @param from tells of the tables, and of the last transaction that the follower has had */
    record Place(long offset, Opening from) {}
}
