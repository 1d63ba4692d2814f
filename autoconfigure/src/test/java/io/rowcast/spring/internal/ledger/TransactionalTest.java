package io.rowcast.spring.internal.ledger;

import static io.rowcast.spring.internal.ledger.Office.answer;
import static io.rowcast.spring.internal.ledger.Office.code;
import static io.rowcast.spring.internal.ledger.Office.eventually;
import static io.rowcast.spring.internal.ledger.Office.insert;
import static io.rowcast.spring.internal.ledger.Office.rename;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.spring.internal.delivery.ListenerTransaction;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.Store;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Acknowledgements in the listener's transaction, where its outcome is in doubt or the cursor is somebody else's. */
class TransactionalTest extends OfficeTests {

    private final Listener listener = new Listener();
    private final AtomicBoolean losesAnswer = new AtomicBoolean();
    private final AtomicBoolean takesStoreAlong = new AtomicBoolean();
    private final JdbcTemplate jdbc = new JdbcTemplate(office.pool);

    @BeforeEach
    void createTable() {
        office.database.execute("drop table if exists done; create table done (n serial, name text)");
    }

    @Test
    void commitWhoseAnswerIsLostIsNotRepeated() throws Exception {
        Courier courier = office.claim(items, transactional());
        losesAnswer.set(true);
        office.commit(items, insert(1, "a"), insert(2, "b"));
        office.sync(items, courier);

        losesAnswer.set(true);
        takesStoreAlong.set(true);
        office.commit(items, insert(3, "c"), insert(4, "d"));
        eventually(() -> assertThat(code(courier)).isEqualTo("STORE_UNAVAILABLE"));
        office.down = false;

        office.sync(items, courier);
        assertThat(listener.calls).containsExactly("a", "b", "c", "d");
        assertThat(done()).containsExactly("a", "b", "c", "d");
    }

    @Test
    void retriedChangeIsRemovedInItsTransaction() throws Exception {
        listener.refused.add("a1");
        ListenerCourier courier = office.claim(items, transactional());
        office.commit(items, insert(1, "a1"));
        office.commit(items, rename(1, "a1", "a2"));
        office.sync(items, courier);
        assertThat(answer(courier.retryAll())).isZero();
        assertThat(done()).isEmpty();

        listener.refused.clear();
        losesAnswer.set(true);

        assertThat(answer(courier.retryAll())).isEqualTo(2);
        assertThat(done()).containsExactly("a1", "a2");
        assertThat(office.parked(items)).isEmpty();
        eventually(() -> assertThat(office.counted(items)).hasValue(0));
    }

    @Test
    void changeThatSomebodyElseHasAcknowledgedIsNotHandled() throws Exception {
        Courier courier = office.claim(items, transactional());
        office.commit(items, insert(1, "a"));
        office.sync(items, courier);

        office.store.ledger().advance(items, new Cursor(2, 0), new Cursor(2, 1));
        office.commit(items, insert(2, "b"), insert(3, "c"));

        office.sync(items, courier);
        assertThat(listener.calls).containsExactly("a", "c");
    }

    @Test
    void formerOwnerCallsNoListener() throws Exception {
        Courier courier = office.claim(items, transactional());
        office.commit(items, insert(1, "a"));
        office.sync(items, courier);
        office.down = true;
        office.commit(items, insert(2, "b"));
        eventually(() -> assertThat(code(courier)).isEqualTo("STORE_UNAVAILABLE"));

        try (Store other = office.open()) {
            other.claim();
            office.down = false;

            eventually(() -> assertThat(courier.failure().message()).containsPattern("another (instance|owner)"));
        }
        assertThat(listener.calls).containsExactly("a");
    }

    @Test
    void slowTransactionHoldsUpNeitherCommitsNorOtherSubscriptions() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        Recipient plain = transactional();
        Recipient slow = Listener.recipient(
                        change -> {
                            plain.changes().receive(change);
                            release.await();
                        },
                        null)
                .in(plain.transaction());
        Courier courier = office.claim(items, slow);
        office.commit(items, insert(1, "a"));
        eventually(() -> assertThat(listener.calls).hasSize(1));

        office.commit(items, insert(2, "b"));
        long other = office.newSubscription();
        office.commit(other, insert(3, "c"));
        office.sync(other, office.claim(other, transactional()));
        assertThat(done()).containsExactly("c");

        release.countDown();
        office.sync(items, courier);
        assertThat(done()).containsExactly("a", "c", "b");
    }

    private List<String> done() {
        return office.database.query("select name from done order by n");
    }

    private Recipient transactional() {
        DataSourceTransactionManager manager = new DataSourceTransactionManager(office.pool) {
            private static final long serialVersionUID = 1L;

            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                super.doCommit(status);
                if (losesAnswer.getAndSet(false)) {
                    office.down = takesStoreAlong.get();
                    throw new TransactionSystemException("commit failed", new SQLException("", "08006"));
                }
            }
        };
        Recipient.Receiver<Change<?>> writing = change -> {
            jdbc.update("insert into done (name) values (?)", Listener.name(change));
            listener.handle(Listener.name(change));
        };
        return Listener.recipient(writing, null)
                .in(new ListenerTransaction(manager, office.pool, new RuleBasedTransactionAttribute(), "test"));
    }
}
