package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Customer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

class ConfiguredSubscriptionsTest {

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @TempDir
    private Path folder;

    @Test
    void changesArePublishedAsEvents() throws IOException {
        ConfigurableApplicationContext application = start(Applications.withJpa(Events.class), """
                rowcast:
                  subscriptions:
                    new-ones:
                      sql: select id from customer where id > ? and code <> ?
                      binds: [1, "a,b"]
                      on: [inserted]
                    gone:
                      jpql: from Customer where code = :code
                      binds: ["${shop.code}"]
                      "on": DELETED
                    count:
                      sql: select count(*) from customer
                shop.code: x
                """);
        Rowcast rowcast = application.getBean(Rowcast.class);
        database.execute(
                "insert into customer values (1, 'x'), (2, 'y'), (3, 'a,b')", "delete from customer where id < 3");
        rowcast.sync(PATIENCE);

        List<String> heard = application.getBean(Events.class).heard;
        assertThat(heard)
                .filteredOn(event -> !event.startsWith("count"))
                .containsExactlyInAnyOrder("new-ones INSERTED 2", "gone DELETED x");
        assertThat(heard)
                .filteredOn(event -> event.startsWith("count"))
                .startsWith("count RESET null", "count INSERTED 0")
                .endsWith("count UPDATED 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {sql: select 1 from box, snapshots: true} | rowcast.subscriptions.paid.snapshots
            {sqll: select 1 from box}                 | rowcast.subscriptions.paid.sqll
            {sql: select 1 from box, on: [INSERT]}    | Change.Kind.INSERT
            {snapshot: true}                          | (rowcast.subscriptions.paid): it needs exactly one of sql and jpql
            {sql: select bit_or(id) from box}         | set rowcast.subscriptions.paid.allow-reread=true
            """)
    void mistakeFailsTheStart(String subscription, String cause) {
        database.execute("create table box (id int primary key)");

        assertThatThrownBy(() -> start(Applications.withoutJpa(), "rowcast.subscriptions.paid: " + subscription))
                .hasStackTraceContaining(cause);
    }

    private ConfigurableApplicationContext start(SpringApplicationBuilder application, String yaml) throws IOException {
        Path file = Files.writeString(folder.resolve("application.yml"), yaml);
        return database.start(application, "spring.config.location=" + file.toUri());
    }

    static class Events {
        final List<String> heard = new CopyOnWriteArrayList<>();

        @EventListener
        void row(Change<Row> change) {
            heard.add(change.subscription() + " " + change.kind() + " "
                    + (change.row() == null ? null : change.row().get(0)));
        }

        @EventListener
        void customer(Change<Customer> change) {
            heard.add(change.subscription() + " " + change.kind() + " "
                    + change.row().getCode());
        }
    }
}
