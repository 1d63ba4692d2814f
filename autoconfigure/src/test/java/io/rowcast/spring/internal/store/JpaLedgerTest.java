package io.rowcast.spring.internal.store;

import static io.rowcast.spring.internal.store.Site.segment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.Ledger.Extent;
import io.rowcast.spring.internal.store.Ledger.Parked;
import io.rowcast.spring.internal.store.Site.Product;
import io.rowcast.spring.internal.store.database.StoreException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JpaLedgerTest {

    private static final Cursor BEFORE_ALL = new Cursor(0, 0);
    /** SQLite's driver keeps no more than milliseconds. */
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00.123Z");

    /** Of each segment's payload. */
    private static final int BYTES = 11;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void segmentsAreReadAcknowledgedAndTrimmed(Product product) {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(2);
            Site.commit(
                    store,
                    store.claim(),
                    writer -> List.of(segment(7, 1, 2), segment(7, 3, 5), segment(7, 6, 6))
                            .forEach(writer::append));
            Ledger ledger = store.ledger();

            assertThat(ledger.extent(7)).isEqualTo(new Extent(7, 6, 3 * BYTES, 0));
            assertThat(ledger.extent(8)).isEqualTo(new Extent(8, 0, 0, 0));
            assertThat(ledger.read(7, 1, 1)).extracting(Segment::lastSequence).containsExactly(2L);
            assertThat(ledger.read(7, 4, 100))
                    .extracting(each -> Site.text(each.payload()))
                    .containsExactly("batches 003", "batches 006");
            assertThat(ledger.read(7, 7, 100)).isEmpty();

            assertThat(ledger.cursor(7)).isEqualTo(Cursor.START);
            assertThat(ledger.advance(7, new Cursor(2, 0), new Cursor(3, 0))).isFalse();
            assertThat(ledger.advance(7, Cursor.START, new Cursor(5, 9))).isTrue();
            assertThat(ledger.trim(7)).isEqualTo(BYTES);
            assertThat(ledger.read(7, 1, 1)).extracting(Segment::firstSequence).containsExactly(3L);
            assertThat(ledger.advance(7, new Cursor(5, 9), new Cursor(7, 0))).isTrue();
            assertThat(ledger.trim(7)).isEqualTo(2 * BYTES);
            assertThat(ledger.trim(7)).isZero();
            assertThat(extents(ledger)).containsExactly(new Extent(7, 6, 0, 0));
        }
    }

    @ParameterizedTest
    @EnumSource
    void parkingMovesTheCursorInTheSameStep(Product product) {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(2);
            Site.commit(store, store.claim(), writer -> writer.append(segment(1, 1, 2)));
            Ledger ledger = store.ledger();
            Cursor first = ledger.cursor(1);
            Cursor second = new Cursor(1, 1);
            Cursor third = new Cursor(2, 0);

            assertThat(ledger.park(parked(second, null), second, third)).isFalse();
            assertThat(ledger.park(parked(first, "Boom"), first, second)).isTrue();
            assertThat(ledger.park(parked(second, null), second, third)).isTrue();

            assertThat(ledger.cursor(1)).isEqualTo(third);
            assertThat(ledger.extent(1)).isEqualTo(new Extent(1, 2, BYTES + 12, 2));
            assertThat(ledger.parked(1, BEFORE_ALL, 1))
                    .usingRecursiveComparison()
                    .isEqualTo(List.of(parked(first, "Boom")));
            assertThat(ledger.parked(1, first, 10)).extracting(Parked::place).containsExactly(second);
            assertThat(ledger.unpark(1, first)).isTrue();
            assertThat(ledger.unpark(1, first)).isFalse();
            assertThat(ledger.blame(1, first, "Bang")).isFalse();
            assertThat(ledger.blame(1, second, "Bang")).isTrue();
            assertThat(ledger.parked(1, BEFORE_ALL, 10))
                    .usingRecursiveComparison()
                    .isEqualTo(List.of(parked(second, "Bang")));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "H2"}) // SQLite has one writer at a time.
    void openTransactionOfAListenerHoldsNobodyUp(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            Store old = site.open(2);
            Head head = Site.commit(old, old.claim(), writer -> writer.append(segment(1, 1, 1)));
            old.ledger().cursor(1);
            old.ledger().cursor(2);
            Cursor next = new Cursor(2, 0);
            try (Connection listener = site.connect()) {
                if (product == Product.POSTGRESQL) {
                    listener.setSchema("pg_catalog");
                }
                listener.setAutoCommit(false);
                assertThat(old.ledger().advance(listener, 1, Cursor.START, next))
                        .isTrue();

                Site.commit(old, head, writer -> writer.append(segment(1, 2, 2)));
                assertThat(old.ledger().trim(1)).isZero();
                Store heir = site.open(2);
                heir.claim();
                assertThat(heir.ledger().cursor(1)).isEqualTo(Cursor.START);
                assertThat(old.ledger().advance(listener, 2, Cursor.START, next))
                        .isFalse();
                assertThatThrownBy(() -> heir.ledger().advance(1, Cursor.START, next))
                        .isInstanceOfSatisfying(
                                StoreException.class,
                                e -> assertThat(e.kind()).isEqualTo(StoreException.Kind.UNAVAILABLE));
                listener.commit();

                assertThat(heir.ledger().advance(1, Cursor.START, next)).isFalse();
                assertThat(old.ledger().advance(1, next, new Cursor(3, 0))).isFalse();
                assertThat(old.ledger().trim(1)).isZero();
                assertThat(heir.ledger().advance(listener, 1, next, new Cursor(3, 0)))
                        .isTrue();
                listener.rollback();
                assertThat(heir.ledger().cursor(1)).isEqualTo(next);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "H2"}) // SQLite has one writer at a time.
    void deletedSubscriptionIsGoneAtOnceAndSweptLater(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(2);
            Head head = Site.commit(store, store.claim(), writer -> {
                LongStream.rangeClosed(1, 700).forEach(i -> writer.append(segment(1, i, i)));
                writer.append(segment(2, 1, 1));
                writer.append(segment(3, 1, 1));
            });
            Ledger ledger = store.ledger();
            Cursor second = new Cursor(2, 0);
            ledger.park(parked(Cursor.START, "Boom"), ledger.cursor(1), second);
            try (Connection listener = site.connect()) {
                listener.setAutoCommit(false);
                ledger.advance(listener, 1, second, new Cursor(3, 0));

                Site.commit(store, head, writer -> List.of(1, 1, 2).forEach(writer::delete));

                assertThat(extents(ledger)).containsExactly(new Extent(3, 1, BYTES, 0));
                assertThat(ledger.read(1, 1, 100)).isEmpty();
                assertThat(ledger.parked(1, BEFORE_ALL, 10)).isEmpty();
                assertThat(ledger.cursor(1)).isEqualTo(Cursor.START);
                assertThat(ledger.unpark(1, Cursor.START)).isFalse();
                await().atMost(Site.TIMEOUT).until(() -> site.number("select count(*) from #segment") == 1);
                listener.commit();
            }
            await().atMost(Site.TIMEOUT).until(() -> site.number("select count(*) from #removal") == 0);
            assertThat(site.number("select count(*) from #cursor")).isZero();
            assertThat(site.number("select count(*) from #parked")).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void extentsAndTrimmingSpanPages(Product product) {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(2);
            Site.commit(
                    store,
                    store.claim(),
                    writer -> LongStream.rangeClosed(1, 4100).forEach(i -> {
                        writer.append(new Segment(0, i, i, new byte[1]));
                        writer.append(segment(i, 1, 3));
                    }));
            Ledger ledger = store.ledger();
            ledger.advance(0, ledger.cursor(0), new Cursor(4101, 0));
            ledger.cursor(9999);

            assertThat(ledger.trim(0)).isEqualTo(4100);
            assertThat(extents(ledger))
                    .isEqualTo(LongStream.rangeClosed(0, 4100)
                            .mapToObj(i -> i == 0 ? new Extent(0, 4100, 0, 0) : new Extent(i, 3, BYTES, 0))
                            .toList());
        }
    }

    private static List<Extent> extents(Ledger ledger) {
        List<Extent> extents = new ArrayList<>();
        ledger.forEachExtent(extents::add);
        return extents;
    }

    private static Parked parked(Cursor place, @Nullable String failure) {
        return new Parked(1, place, "key", Site.bytes("change"), failure, NOON);
    }
}
