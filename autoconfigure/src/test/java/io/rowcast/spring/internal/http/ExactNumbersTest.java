package io.rowcast.spring.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Numbers that no double holds, as listeners and event streams get them before and after a restart. */
class ExactNumbersTest {

    private static final String ROWS = "select id, amount from ledger";
    private static final String SUM = "select sum(amount) from ledger";
    private static final String AMOUNT = "98765432109876543210.0000000001";
    private static final String TWICE = "197530864219753086420.0000000002";
    private static final String ROW = "\"row\":{\"id\":9007199254740993,\"amount\":" + AMOUNT + "}";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void everyDigitSurvives() {
        database.execute("create table ledger (id bigint primary key, amount numeric(38, 10))");
        String stored;
        try (WebApplication application = start()) {
            Client client = application.user("ada");
            stored = client.subscribe("{\"sql\": \"" + ROWS + "\", \"durable\": true, \"id\": \"books\"}");
            try (Events rows = follow(client, ROWS);
                    Events sum = follow(client, SUM)) {
                rows.transaction();
                sum.transaction();
                application.bean(Rowcast.class).sync(WebApplication.PATIENCE);

                database.execute("insert into ledger values (9007199254740993, " + AMOUNT + ")");

                assertThat(rows.next().data()).contains("\"key\":{\"id\":9007199254740993}", ROW);
                assertThat(sum.next().data()).contains("\"row\":{\"sum\":" + AMOUNT + "}");
            }
            Books books = application.bean(Books.class);
            WebApplication.eventually(() -> {
                assertThat(books.entries).containsExactly(new Entry(9007199254740993L, new BigDecimal(AMOUNT)));
                assertThat(books.sums).endsWith("UPDATED null -> " + AMOUNT);
            });
        }
        database.execute("insert into ledger values (9007199254740995, " + AMOUNT + ")");

        try (WebApplication application = start();
                Events rows = application.user("ada").follow(Client.eventsOf(stored))) {
            application.bean(Rowcast.class).sync(WebApplication.PATIENCE);

            Books books = application.bean(Books.class);
            assertThat(books.entries).containsExactly(new Entry(9007199254740995L, new BigDecimal(AMOUNT)));
            assertThat(books.sums)
                    .as("from stored totals, with no RESET")
                    .containsExactly("UPDATED " + AMOUNT + " -> " + TWICE);
            assertThat(rows.next().changes()).containsExactly("RESET");
            assertThat(rows.next().data()).as("a batch from before the restart").contains(ROW);
        }
    }

    private WebApplication start() {
        return WebApplication.start(
                WebApplication.withRoutes().sources(Books.class), database, "rowcast.http.allow-sql=true");
    }

    private static Events follow(Client client, String sql) {
        return client.follow(Client.eventsOf(Client.idOf(client.postSql(sql))));
    }

    record Entry(long id, BigDecimal amount) {}

    static class Books {

        final List<Entry> entries = new CopyOnWriteArrayList<>();
        final List<String> sums = new CopyOnWriteArrayList<>();

        @Subscribe(sql = ROWS)
        void entry(Change<Entry> change) {
            entries.add(change.row());
        }

        @Subscribe(sql = SUM)
        void sum(Change<BigDecimal> change) {
            sums.add(change.kind() + " " + change.previous() + " -> " + change.row());
        }
    }
}
