package io.rowcast.spring.internal.source.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.spring.internal.capture.TestDatabase;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class DebeziumSourceTest {

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private final RecordingSubscribers subscribers = new RecordingSubscribers("a");

    @Test
    void restartRedeliversExactlyTheUnreleasedTransactions() throws Exception {
        database.execute("create table a (id int primary key, n int default 4)");
        ConfigurableApplicationContext first = database.capture(subscribers);
        database.execute(
                "insert into a values (1), (2)", "update a set id = 3 where id = 1; delete from a", "truncate a");
        Committed inserts = subscribers.next();
        Committed changes = subscribers.next();
        Committed truncation = subscribers.next();
        inserts.release().run();
        first.close();

        assertThat(database.slot("active || ' ' || confirmed_flush_lsn"))
                .containsExactly("false " + inserts.position());
        database.capture(subscribers);
        Committed again = subscribers.next();
        assertThat(again.position()).isEqualTo(changes.position());
        assertThat(again.summary()).containsExactly("UPDATE public.a", "DELETE public.a", "DELETE public.a");
        assertThat(subscribers.next().position()).isEqualTo(truncation.position());
        assertThat(truncation.summary()).containsExactly("TRUNCATE public.a");
    }
}
