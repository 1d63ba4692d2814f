package io.rowcast.spring.test;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.live.Inventory;
import io.rowcast.spring.internal.setup.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Lets a Spring test wait for Rowcast, see what subscriptions deliver, and move the time. {@link AutoConfigureRowcastTester}
 * makes it a bean. One test at a time may use a context's.
 *
 * <pre>{@code
 * TestSubscription<Order> paid = rowcast.observe("shipping.ship", Order.class);
 * orders.pay(7);
 * paid.assertChanges().mapping(Order::getId).hasInserted(7L).hasNoOthers();
 * }</pre>
 */
public final class RowcastTester {

    private final BeanFactory beans;
    private final Observations observations;
    private final @Nullable StillClock clock;
    private final Duration timeout;

    RowcastTester(BeanFactory beans, Observations observations, @Nullable StillClock clock, Duration timeout) {
        this.beans = beans;
        this.observations = observations;
        this.clock = clock;
        this.timeout = timeout;
    }

    /**
     * Follows what a declared subscription's listener, or the listeners of its events, handle from now until the test ends. What
     * was committed before is delivered first, and left out.
     *
     * @param id by default {@code beanName.methodName}, or the name of a bean that is the query
     * @param rowType the listener's
     * @throws IllegalArgumentException if there is no such subscription, it has a topic, or its rows are of another type
     */
    public <T> TestSubscription<T> observe(String id, Class<T> rowType) {
        settle();
        Class<?> declared = observations.rowTypes().get(id);
        if (declared == null) {
            throw new IllegalArgumentException("No declared subscription without a topic has the id '" + id
                    + "'. There are " + observations.rowTypes().keySet());
        }
        if (!ClassUtils.isAssignable(rowType, declared)) {
            throw new IllegalArgumentException(
                    "The rows of '" + id + "' are of " + declared.getName() + ", and not of " + rowType.getName());
        }
        Recording<T> recording = new Recording<>();
        observations.record(id, recording);
        return follow(recording, () -> failureOf(id), () -> {
            SubscriptionFailure last = observations.lastFailure(id);
            return "subscription '" + id + "'" + (last == null ? "" : ", which has reported " + text(last));
        });
    }

    /**
     * Subscribes as {@link Rowcast#subscribe(LiveQuery, java.util.function.Consumer)} does, until the test ends. A durable
     * subscription is deleted then.
     */
    public <T> TestSubscription<T> subscribe(LiveQuery<T> query) {
        Recording<T> recording = new Recording<>();
        Subscription subscription = rowcast().subscribe(query, batch -> recording.add(batch.changes()));
        observations.atEndOfTest(subscription::delete);
        return follow(recording, subscription::failure, subscription::sql);
    }

    /**
     * Waits until all that has been committed is delivered, and so is all that declared listeners write in their turn.
     *
     * @throws AssertionError if that takes too long, if a listener has thrown and its change is parked, or if the test's own
     *     transaction is open. Its cause is the listener's exception
     */
    public void awaitDelivery() {
        requireNoTransaction();
        settle();
        observations.thrown().keySet().forEach(id -> requireNo(failureOf(id)));
    }

    /** As {@link #advanceTimeTo}, by this much. */
    public void advanceTime(Duration amount) {
        advanceTimeTo(clock().instant().plus(amount));
    }

    /**
     * Moves the context's clock, and waits for the windows that close or expire. What was committed before the call is in time
     * for them, and what is committed after it is late. The clock stays there for the context's later tests.
     *
     * @throws IllegalStateException without {@link AutoConfigureRowcastTester#clock}
     * @throws IllegalArgumentException if the clock is past that time
     */
    public void advanceTimeTo(Instant time) {
        StillClock still = clock();
        if (time.isBefore(still.instant())) {
            throw new IllegalArgumentException("The clock cannot go back from " + still.instant() + " to " + time
                    + ", since no window reopens. Tests that share a context share its clock, so work out times from"
                    + " the Clock bean, or use @DirtiesContext");
        }
        awaitDelivery();
        still.set(time);
        awaitDelivery();
    }

    private <T> TestSubscription<T> follow(
            Recording<T> recording, Supplier<@Nullable SubscriptionFailure> failure, Supplier<String> description) {
        AtomicBoolean ended = new AtomicBoolean();
        observations.atEndOfTest(() -> ended.set(true));
        Runnable await = () -> {
            if (ended.get()) {
                throw new IllegalStateException(
                        "This TestSubscription has ended with its test. Make one in each test, or in @BeforeEach");
            }
            awaitDelivery();
            requireNo(failure.get());
        };
        return new TestSubscription<>(recording, await, description);
    }

    /**
     * A sync does not wait for what listeners write. Nor does one without calls show that all is over, since a call may have
     * ended before it and committed during it. Two in a row do.
     */
    private void settle() {
        Deadline deadline = Deadline.after(timeout);
        for (int rounds = 0, quiet = 0; quiet < 2; rounds++) {
            long before = observations.calls();
            try {
                rowcast().sync(Duration.ofMillis(deadline.remainingMillis()));
            } catch (RowcastException e) {
                if (e.code().equals("TIMEOUT")) {
                    throw late(e, rounds);
                }
                throw e;
            }
            quiet = observations.calls() == before ? quiet + 1 : 0;
        }
    }

    private AssertionError late(RowcastException behind, int rounds) {
        Throwable cause = observations.thrown().entrySet().stream()
                .filter(one -> behind.detail().contains("'" + one.getKey() + "'"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(behind);
        return new AssertionError(
                "Delivery has not finished within " + timeout.toMillis() + " ms"
                        + (rounds > 3
                                ? ". Listeners were called again and again, so one may be setting itself off"
                                : "")
                        + ". The last wait ended " + behind.detail(),
                cause);
    }

    /** A gap stays until it is dismissed, and one is to be expected where each context makes its tables anew. */
    private @Nullable SubscriptionFailure failureOf(String id) {
        return beans.getBean(DurableSubscriptions.class)
                .find(id)
                .map(DurableSubscriptions.Status::failure)
                .or(() -> Optional.ofNullable(new Inventory(beans.getBean(Hub.class)).failureOfSessionBound(id)))
                .filter(failure -> !failure.code().equals("GAP"))
                .orElse(null);
    }

    private void requireNo(@Nullable SubscriptionFailure failure) {
        if (failure != null) {
            throw new AssertionError(
                    "Subscription '" + failure.subscription() + "' has failed with " + text(failure),
                    observations.thrown().get(failure.subscription()));
        }
    }

    private static void requireNoTransaction() {
        if (TransactionSynchronizationManager.isActualTransactionActive()) {
            throw new AssertionError(
                    "The test's own transaction is open, and Rowcast sees only what has been committed."
                            + " A @Transactional test never commits. Remove that annotation, or call"
                            + " TestTransaction.flagForCommit() and TestTransaction.end() before waiting");
        }
    }

    private StillClock clock() {
        if (clock == null) {
            throw new IllegalStateException("The time can be moved only with a clock to start from, as in"
                    + " @AutoConfigureRowcastTester(clock = \"2025-03-09T09:00:00Z\")");
        }
        return clock;
    }

    private Rowcast rowcast() {
        return beans.getBean(Rowcast.class);
    }

    private static String text(SubscriptionFailure failure) {
        return failure.code() + ": " + failure.message();
    }
}
