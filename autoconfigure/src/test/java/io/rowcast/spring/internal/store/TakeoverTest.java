package io.rowcast.spring.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rowcast.spring.internal.post.Address;
import io.rowcast.spring.internal.post.Company;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.post.News;
import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.Role;
import io.rowcast.spring.internal.store.Ledger.Award;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.Ledger.Extent;
import io.rowcast.spring.internal.store.Ledger.Taking;
import io.rowcast.spring.internal.store.Site.Product;
import io.rowcast.spring.internal.store.database.StoreException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Claims and messages between instances, one of which freezes. */
class TakeoverTest {

    private static final long ALIVE = 9;
    private static final Cursor NEXT = new Cursor(2, 0);
    private static final Threads THREADS = new Threads(TakeoverTest.class.getClassLoader());

    @TempDir
    Path folder;

    private final List<Post> posts = new ArrayList<>();
    private final CompletableFuture<Boolean> thaw = new CompletableFuture<>();

    @AfterEach
    void closePosts() {
        thaw.complete(true);
        posts.forEach(post -> post.close(false));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void claimsPassOnWhenTheirHolderReleasesOrLeaves(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(2);
            Post one = post(site, Duration.ofHours(1));
            Post other = post(site, Duration.ofHours(1));
            Ledger first = store.ledger().as(one);
            Ledger second = store.ledger().as(other);
            first.take(List.of(1L, 2L));

            assertThat(take(second, 1)).isEqualTo(Taking.REFUSED);
            assertThat(second.advance(1, Cursor.START, NEXT)).isFalse();
            second.release(1);
            assertThat(take(first, 1)).isEqualTo(Taking.KEPT);
            first.release(1);
            assertThat(take(second, 1)).isEqualTo(Taking.TAKEN);

            Letter answer = other.call(addressOf(one, other), new Letter().put("ping"), Deadline.after(Site.PATIENCE))
                    .get();
            assertThat(answer.text()).isEqualTo("ping");
            one.close(false);
            other.exchange();
            assertThat(take(second, 2)).isEqualTo(Taking.TAKEN);
            assertThat(first.advance(2, Cursor.START, NEXT)).isFalse();
            other.close(false);
            assertThat(site.number("select count(*) from #instance")).isZero();
            assertThat(site.number("select count(*) from #message")).isZero();
        }
    }

    @Test
    void aRequestThatWasDroppedWithItsAddresseeEndsWhenThatReturns() throws Exception {
        try (Site site = new Site(Product.POSTGRESQL, folder)) {
            site.open(2);
            Post addressee = post(site, Duration.ofHours(1));
            Post asking = post(site, Duration.ofHours(1));
            Address address = addressOf(addressee, asking);
            CompletableFuture<Boolean> addresseeThaws = new CompletableFuture<>();
            freeze(addressee, CompletableFuture.anyOf(addresseeThaws, thaw));
            CompletableFuture<Letter> answer =
                    asking.call(address, new Letter().put("ping"), Deadline.after(Duration.ofHours(1)));
            asking.exchange();
            freeze(asking, thaw);

            // A third instance takes it for dead, and it is back before the one that asks looks again.
            try (Mailbox third = site.stores(2).mailbox()) {
                third.leave(addressee.id());
            }
            addresseeThaws.complete(true);
            addressee.exchange();
            thaw.complete(true);

            assertThat(answer).failsWithin(Site.PATIENCE).withThrowableThat().withMessageContaining("INSTANCE_GONE");
            // Lets the round end in which it ends all its requests to that instance.
            asking.exchange();
            assertThat(asking.call(address, new Letter().put("again"), Deadline.after(Site.PATIENCE)))
                    .succeedsWithin(Site.PATIENCE);
        }
    }

    @Test
    void oneThatIsAloneDoubtsItsClaimsAfterAPause() {
        Post alone = new Post(() -> null, THREADS);
        long term = alone.term();
        assertThat(alone.hasCompany()).isFalse();

        // Nothing calls it at intervals, as in a process that stands still.
        alone.act(new Role() {
            @Override
            public Duration timeout() {
                return Duration.ofMillis(2);
            }
        });

        await().atMost(Site.PATIENCE).until(() -> alone.term() != term);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void frozenClaimantLosesItsClaimAndItsOpenTransaction(Product product) throws Exception {
        try (Site site = new Site(product, folder);
                Connection listener = site.connect()) {
            Store store = site.open(2);
            Post frozen = post(site, Duration.ofHours(1));
            Ledger former = store.ledger().as(frozen);
            take(former, 1);
            former.park(parked(1), Cursor.START, NEXT);
            listener.setAutoCommit(false);
            assertThat(former.advance(listener, 1, NEXT, new Cursor(3, 0))).isTrue();
            long term = frozen.term();
            CompletableFuture<Boolean> missed = freezeOnCompany(frozen);

            Post watching = post(site, Duration.ofSeconds(1));
            Ledger heir = store.ledger().as(watching);
            await().atMost(Site.PATIENCE)
                    .ignoreException(StoreException.class)
                    .until(() -> take(heir, 1) == Taking.TAKEN);

            assertThatThrownBy(listener::commit).isInstanceOf(SQLException.class);
            thaw.complete(true);
            assertThat(missed).succeedsWithin(Site.PATIENCE);
            assertThat(frozen.term()).isNotEqualTo(term);
            assertThat(former.advance(1, NEXT, new Cursor(3, 0))).isFalse();
            assertThat(former.unpark(1, Cursor.START)).isFalse();
            assertThat(take(former, 1)).isEqualTo(Taking.REFUSED);
            assertThat(heir.cursor(1)).isEqualTo(NEXT);
            assertThat(heir.unpark(1, Cursor.START)).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void manyAreTakenAtOnceWithWhatTheyStartFrom(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(2);
            Ledger dead = store.ledger().as(claimant(7));
            Ledger heir = store.ledger().as(claimant(8));
            dead.take(List.of(1L, 2L, 900L));
            dead.park(parked(2), Cursor.START, NEXT);
            dead.park(parked(900), Cursor.START, NEXT);
            store.ledger().as(claimant(ALIVE)).take(List.of(3L));
            heir.take(List.of(4L));

            Map<Long, Award> awards = heir.take(List.of(900L, 1L, 2L, 3L, 4L, 5L));

            assertThat(awards)
                    .isEqualTo(Map.of(
                            1L, new Award(Taking.TAKEN, Cursor.START, new Extent(1, 0, 0, 0)),
                            2L, new Award(Taking.TAKEN, NEXT, new Extent(2, 1, 1, 1)),
                            3L, new Award(Taking.REFUSED, Cursor.START, null),
                            4L, new Award(Taking.KEPT, Cursor.START, null),
                            5L, new Award(Taking.TAKEN, Cursor.START, new Extent(5, 0, 0, 0)),
                            900L, new Award(Taking.TAKEN, NEXT, new Extent(900, 1, 1, 1))));
            assertThat(dead.advance(1, Cursor.START, NEXT)).isFalse();
            assertThat(heir.advance(5, Cursor.START, NEXT)).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void oneThatFreezesAmidTheRetryOfAParkedChangeDoesNotBlockItsHeir(Product product) throws Exception {
        try (Site site = new Site(product, folder);
                Connection listener = site.connect();
                Connection bystander = site.connect()) {
            Store store = site.open(2);
            Ledger frozen = store.ledger().as(claimant(7));
            Ledger heir = store.ledger().as(claimant(8));
            frozen.take(List.of(1L, 2L));
            frozen.advance(bystander, 2, Cursor.START, NEXT);
            frozen.park(parked(1), Cursor.START, NEXT);
            // The same connection has moved the cursor last.
            frozen.advance(listener, 1, NEXT, new Cursor(3, 0));
            listener.setAutoCommit(false);
            assertThat(frozen.unpark(listener, 1, Cursor.START)).isTrue();

            Map<Long, Award> awards = await().atMost(Site.PATIENCE)
                    .ignoreException(StoreException.class)
                    .until(() -> heir.take(List.of(1L, 2L)), Objects::nonNull);

            assertThat(awards.values()).extracting(Award::taking).containsOnly(Taking.TAKEN);
            assertThatThrownBy(listener::commit).isInstanceOf(SQLException.class);
            assertThat(heir.unpark(1, Cursor.START)).isTrue();
            assertThat(bystander.isValid(60)).isTrue();
        }
    }

    private static Ledger.Parked parked(long subscription) {
        return new Ledger.Parked(subscription, Cursor.START, "key", new byte[1], "Boom", Instant.EPOCH);
    }

    private static Taking take(Ledger ledger, long subscription) {
        return ledger.take(List.of(subscription)).get(subscription).taking();
    }

    /** It takes all others for dead but one. */
    private static Claimant claimant(long id) {
        return new Claimant() {
            @Override
            public long id() {
                return id;
            }

            @Override
            public boolean isAlive(long other) {
                return other == ALIVE;
            }
        };
    }

    /** Its rounds stand still from when it sees another instance. The future is done once it has found itself written off. */
    private CompletableFuture<Boolean> freezeOnCompany(Post post) {
        CompletableFuture<Boolean> missed = new CompletableFuture<>();
        post.listen(new News.Listener() {
            @Override
            public void changed(Company before, Company now) {
                thaw.join();
            }

            @Override
            public void missed() {
                missed.complete(true);
            }
        });
        return missed;
    }

    /** Returns once it stands still at the start of a round. */
    private static void freeze(Post post, CompletableFuture<?> until) {
        CompletableFuture<Boolean> frozen = new CompletableFuture<>();
        post.act(follower(() -> {
            frozen.complete(true);
            until.join();
            return Duration.ofHours(1);
        }));
        assertThat(frozen).succeedsWithin(Site.PATIENCE);
    }

    private static Role follower(Supplier<Duration> timeout) {
        return new Role() {
            @Override
            public boolean ownsShards() {
                return false;
            }

            @Override
            public Duration timeout() {
                return timeout.get();
            }
        };
    }

    private static Address addressOf(Post post, Post seenFrom) {
        seenFrom.exchange();
        return seenFrom.company().applications().stream()
                .filter(address -> address.instance() == post.id())
                .findFirst()
                .orElseThrow();
    }

    /** It echoes a text, and takes another for dead after this long. */
    private Post post(Site site, Duration patience) {
        Post post = new Post(site.stores(2)::mailbox, THREADS);
        posts.add(post);
        post.act(follower(() -> patience));
        post.serve(Address.APPLICATION, (sender, request, deadline) -> new Letter().put(request.text()));
        post.exchange();
        return post;
    }
}
