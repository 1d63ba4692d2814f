package io.rowcast.spring.internal.ledger;

import io.rowcast.engine.StoredFormat;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.delivery.Workers;
import io.rowcast.spring.internal.store.Claimant;
import io.rowcast.spring.internal.store.Ledger;
import java.util.concurrent.Semaphore;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/**
 * What all couriers share.
 *
 * @param trimBytes a subscription that has got through this much is trimmed without delay
 * @param chores stores acknowledgements and trims, apart from any listener
 * @param isClaimed whether a subscription has a courier that is not closed
 * @param readers keeps a start with many subscriptions from taking all of the application's connections
 */
record Depot(
        Ledger ledger,
        Claimant claimant,
        StoredFormat format,
        DeliverySettings settings,
        FailureReporter failures,
        Couriers.Freed freed,
        Clearances clearances,
        long trimBytes,
        SegmentCache segments,
        Workers chores,
        Bids bids,
        LongPredicate isClaimed,
        Semaphore readers) {

    <T> T read(Supplier<T> fromStore) {
        readers.acquireUninterruptibly();
        try {
            return fromStore.get();
        } finally {
            readers.release();
        }
    }
}
