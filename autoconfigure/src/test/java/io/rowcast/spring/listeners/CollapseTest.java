package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.spring.Subscribe;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A search index that takes what has waited in one call. */
class CollapseTest {

    @AutoClose
    private final Deployment app = new Deployment();

    @Test
    void waitingTransactionsComeAsTheirKeysLastChangesAndAFailureIsPinnedOnItsOwn() {
        app.database.useSource("pgoutput");
        app.database.execute("create table doc (id int primary key, title text)");
        app.add(Index.class);
        app.start("rowcast.delivery.batch-size=4", "rowcast.delivery.max-attempts=2");
        Index index = app.application().getBean(Index.class);

        whilePaused(
                "insert into doc values (1, 'a')",
                "update doc set title = 'b'",
                "insert into doc values (2, 'brief')",
                "delete from doc where id = 2",
                "insert into doc values (3, 'c'), (4, 'd'), (5, 'e')",
                "update doc set title = 'f' where id = 3",
                "truncate doc",
                "insert into doc values (6, 'g')",
                "update doc set title = 'h'");
        app.write();
        assertThat(index.calls)
                .containsExactly(
                        "4 [UPDATED 1 b, DELETED 2 brief]",
                        "6 [INSERTED 4 d, INSERTED 5 e, UPDATED 3 f]",
                        "7 [RESET]",
                        "9 [UPDATED 6 h]");

        index.calls.clear();
        index.refused = "bad";
        whilePaused(
                "insert into doc values (7, 'i')",
                "insert into doc values (8, 'bad')",
                "insert into doc values (9, 'j')");
        app.awaitFailures("index PAUSED");
        assertThat(index.calls).containsExactly("10 [INSERTED 7 i]");

        index.refused = "";
        app.operator().resume("index");
        app.write();
        assertThat(index.calls).containsExactly("10 [INSERTED 7 i]", "11 [INSERTED 8 bad]", "12 [INSERTED 9 j]");
    }

    @Test
    void listenerOfSingleChangesIsRefused() {
        app.database.execute("create table doc (id int primary key)");
        app.add(OneByOne.class);

        assertThatThrownBy(app::start).hasStackTraceContaining("collapse is for a method that takes a ChangeBatch");
    }

    private void whilePaused(String... transactions) {
        app.operator().pause("index");
        app.database.execute(transactions);
        String end = app.logPosition();
        app.database.execute("select pg_logical_emit_message(true, 'rowcast', '')");
        eventually(() -> assertThat(app.slotHasPassed(end)).isTrue());
        app.operator().resume("index");
    }

    record Doc(int id, String title) {}

    static class Index {
        final List<String> calls = new CopyOnWriteArrayList<>();
        volatile String refused = "";

        @Subscribe(id = "index", sql = "select id, title from doc", collapse = true)
        void index(ChangeBatch<Doc> batch) {
            List<String> changes = batch.changes().stream()
                    .map(one -> one.kind() + (one.row() == null ? "" : " " + one.row().id + " " + one.row().title))
                    .toList();
            if (changes.stream().anyMatch(one -> one.endsWith(" " + refused))) {
                throw new IllegalStateException();
            }
            calls.add(batch.sequence() + " " + changes);
        }
    }

    static class OneByOne {
        @Subscribe(sql = "select id from doc", collapse = true)
        void index(Change<Integer> change) {}
    }
}
