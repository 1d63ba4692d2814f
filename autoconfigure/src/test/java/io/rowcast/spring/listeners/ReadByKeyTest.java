package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

/** A change that lacks a cell is kept until its row has been read, and its listener has handled it. */
class ReadByKeyTest {

    /** Under the default identity, the log lacks the large value that this does not touch. */
    private static final String ENTER = "update manual set id = 11";

    private static final String BREAK_READS = "revoke select on manual from librarian";
    private static final String MEND_READS = "grant select on manual to librarian";
    private static final String BODY = "x".repeat(20_000);

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private ConfigurableApplicationContext application;
    private Manuals manuals;

    @BeforeEach
    void start() {
        database.execute("""
                create table manual (id int primary key, body text);
                alter table manual alter body set storage external;
                insert into manual values (1, repeat('x', 20000))""");
        if (database.query("select 1 from pg_roles where rolname = 'librarian'").isEmpty()) {
            database.execute("create role librarian login replication");
        }
        database.execute(
                "alter table manual owner to librarian",
                "grant create on database " + database.name() + " to librarian");
        application = database.start(
                Applications.withoutJpa(Manuals.class, Received.class),
                "spring.datasource.url=" + database.urlWithoutUser(),
                "spring.datasource.username=librarian");
        manuals = application.getBean(Manuals.class);
        database.execute("alter table manual replica identity default");
    }

    @Test
    void rowThatItsListenerHasNotHandledComesAfterTheNextStart() {
        manuals.failing = true;
        database.execute(ENTER);
        awaitFailure("LISTENER_FAILED");

        application.stop();
        manuals.failing = false;
        application.start();

        sync();
        assertThat(manuals.bodies).containsExactly(BODY);
    }

    @Test
    void rowThatCannotBeReadComesAfterTheNextStart() {
        database.execute(ENTER + "; " + BREAK_READS);
        awaitFailure("READ_FAILED");
        sync();

        application.stop();
        database.execute(MEND_READS);
        application.start();

        sync();
        assertThat(manuals.bodies).containsExactly(BODY);
    }

    @Test
    void slotMovesOnOnceTheRowCanBeRead() {
        database.execute(ENTER + "; " + BREAK_READS);
        String entered = database.query("select pg_current_wal_lsn()").get(0);
        awaitFailure("READ_FAILED");
        sync();

        database.execute(MEND_READS);

        eventually(() -> assertThat(manuals.bodies).containsExactly(BODY));
        eventually(() -> assertThat(database.slot("confirmed_flush_lsn > '" + entered + "'"))
                .containsExactly("t"));
    }

    private void awaitFailure(String code) {
        eventually(() -> assertThat(application.getBean(Received.class).failures)
                .extracting(SubscriptionFailure::code)
                .contains(code));
    }

    private void sync() {
        application.getBean(Rowcast.class).sync(PATIENCE);
    }

    static class Manuals {

        final List<Object> bodies = new CopyOnWriteArrayList<>();
        volatile boolean failing;

        @Subscribe(sql = "select id, body from manual where id > 10")
        void entered(Change<Row> change) {
            if (failing) {
                throw new IllegalStateException();
            }
            bodies.add(change.row().get("body"));
        }
    }
}
