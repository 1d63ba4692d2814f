package io.rowcast.spring.test;

import static io.rowcast.Change.Kind.DELETED;
import static io.rowcast.Change.Kind.INSERTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.Row;
import io.rowcast.engine.Catalog;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.test.HelpDesk.Hour;
import io.rowcast.throwaway.ThrowawayPostgres;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Root;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class QueryTesterTest {

    private static final String DDL = """
            create table item (id int primary key, shelf int, price int, doubled int generated always as (price * 2) stored);
            create table note (text text);
            """;

    private final QueryTester shop = QueryTester.fromDdl(DDL);

    @Test
    void madeUpWritesGiveWhatPostgresReturnsAfterTheSameOnes() throws Exception {
        List<String> queries = List.of(
                "select id, doubled from item where price > 4",
                "select price from item",
                "select shelf, count(*), sum(price), max(doubled) from item group by shelf having count(*) > 1",
                "select id, price from item order by price desc, id limit 3",
                "select a.id, b.id from item a left join item b on a.shelf = b.id");
        List<TestSubscription<Row>> subscriptions =
                queries.stream().map(sql -> shop.subscribe(LiveQuery.sql(sql))).toList();
        ThrowawayPostgres postgres = ThrowawayPostgres.shared();
        try (Connection connection = postgres.connect(postgres.createDatabase())) {
            JdbcTemplate jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            jdbc.execute(DDL);
            Random random = new Random(1);
            Set<Integer> ids = new HashSet<>();
            for (int round = 0; round < 60; round++) {
                shop.inTransaction(() -> random.ints(1 + random.nextInt(4), 0, 8)
                        .forEach(id -> write(jdbc, id, ids, random.nextInt(9), random.nextInt(4))));
                for (int i = 0; i < queries.size(); i++) {
                    assertThat(subscriptions.get(i).awaitRows().stream().map(Recording::cells))
                            .as("%s in round %d", queries.get(i), round)
                            .containsExactlyInAnyOrderElementsOf(jdbc.query(queries.get(i), (row, number) -> {
                                List<Object> cells = new ArrayList<>();
                                while (cells.size() < row.getMetaData().getColumnCount()) {
                                    cells.add(row.getObject(cells.size() + 1));
                                }
                                return cells;
                            }));
                }
            }
        }
    }

    private void write(JdbcTemplate jdbc, int id, Set<Integer> ids, int price, int shelf) {
        if (ids.add(id)) {
            shop.insert("item", Map.of("id", id, "price", price));
            jdbc.update("insert into item (id, price) values (?, ?)", id, price);
        } else if (shelf == 0) {
            ids.remove(id);
            shop.delete("item", Map.of("id", (long) id));
            jdbc.update("delete from item where id = ?", id);
        } else {
            shop.update("item", Map.of("ID", "0" + id, "shelf", shelf, "price", price));
            jdbc.update("update item set shelf = ?, price = ? where id = ?", shelf, price, id);
        }
    }

    @Test
    void specificationsAndCriteriaRunOnTheEntitiesOwnTables() {
        QueryTester desk = QueryTester.fromEntities(Ticket.class);
        TestSubscription<Ticket> first = desk.subscribe(LiveQuery.of(Ticket.class, Ticket.OPEN)
                .sortBy(Sort.by("priority"))
                .limit(Limit.of(1)));
        CriteriaBuilder cb = desk.entityManagerFactory().getCriteriaBuilder();
        CriteriaQuery<Long> count = cb.createQuery(Long.class);
        Root<Ticket> ticket = count.from(Ticket.class);
        count.select(cb.count(ticket)).where(cb.equal(ticket.join("duplicateOf").get("status"), Ticket.Status.OPEN));
        TestSubscription<Long> duplicates = desk.subscribe(LiveQuery.of(count));

        desk.insert("ticket", Map.of("id", 1, "status", Ticket.Status.OPEN, "priority", 1))
                .insert("ticket", Map.of("id", 2, "status", "OPEN", "priority", 2, "duplicate_of_id", 1));
        first.assertChanges().mapping(one -> one.id).hasInserted(1L).hasNoOthers();
        duplicates.assertChanges().hasReset().hasInserted(0L).hasUpdated(1L).hasNoOthers();

        desk.update("ticket", Map.of("id", 1, "status", "CLOSED"));
        first.assertChanges().mapping(one -> one.id).hasDeleted(1L).hasInserted(2L);
        assertThat(duplicates.awaitRows()).containsExactly(0L);
    }

    @ParameterizedTest
    @CsvSource({"mysql, timestamp(6)", "h2, timestamp with time zone", "sqlite, timestamp"})
    void otherDialectsServeEntitiesToo(String dialect, String time) {
        String ddl =
                "create table ticket (id bigint not null primary key, status varchar(9), priority integer, opened_at "
                        + time + ", duplicate_of_id bigint)";
        QueryTester desk = QueryTester.of(Catalog.fromDdl(dialect, ddl), Ticket.class);
        TestSubscription<Ticket> open = desk.subscribe(LiveQuery.of(Ticket.class, Ticket.OPEN));

        desk.insert("ticket", Map.of("id", 1, "status", "OPEN")).update("ticket", Map.of("id", 1, "status", "CLOSED"));

        open.assertChanges().hasKinds(INSERTED, DELETED).rows().allMatch(ticket -> ticket.id == 1);
    }

    @Test
    void windowsCloseAndExpire() {
        QueryTester desk = QueryTester.fromEntities(Ticket.class);
        Instant nine = Instant.parse("2025-03-09T09:00:00Z");
        desk.advanceTimeTo(nine);
        TestSubscription<Hour> hours = desk.subscribe(LiveQuery.sql(
                        "select window_start, count(*) as tickets from tumble(ticket, opened_at, '1 hour') group by 1")
                .closeAfter(Duration.ofMinutes(5))
                .retention(Duration.ofHours(1))
                .mapTo(Hour.class));

        desk.insert("ticket", Map.of("id", 1, "opened_at", nine))
                .insert("ticket", Map.of("id", 2, "opened_at", "2025-03-09 07:00+00"));
        hours.assertChanges().hasReset().hasNoOthers();
        desk.advanceTimeTo(nine.plus(Duration.ofMinutes(65))).insert("ticket", Map.of("id", 3, "opened_at", nine));
        hours.assertChanges().hasInserted(new Hour(nine, 1)).hasNoOthers();
        desk.advanceTimeTo(nine.plus(Duration.ofHours(2)));
        hours.assertChanges().hasExpired(new Hour(nine, 1)).hasNoOthers();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> desk.advanceTimeTo(nine))
                .withMessageContaining("cannot go back");
    }

    @Test
    void aTransactionGivesItsNetEffectOrNone() {
        TestSubscription<Integer> prices =
                shop.subscribe(LiveQuery.sql("select price from item").mapTo(Integer.class));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> shop.inTransaction(
                        () -> shop.insert("item", Map.of("id", 1)).insert("item", Map.of("id", 1L))))
                .withMessageContaining("already");
        shop.inTransaction(
                () -> shop.insert("item", Map.of("id", 1, "price", 5)).update("item", Map.of("id", 1, "price", 6)));
        shop.insert("item", Map.of("id", 2));

        prices.assertChanges().hasInserted(null, 6).hasNoOthers();
    }

    @Test
    void equalRowsOfATableWithoutAKeyAllCount() {
        TestSubscription<String> notes =
                shop.subscribe(LiveQuery.sql("select text from note").mapTo(String.class));

        shop.insert("note", Map.of("text", "a")).insert("note", Map.of("text", "a"));

        assertThat(notes.awaitRows()).containsExactly("a", "a");
        assertThatThrownBy(() -> shop.delete("note", Map.of("text", "a"))).hasMessageContaining("no primary key");
    }

    @Test
    void aRowThatFailsFailsTheTest() {
        TestSubscription<Row> shares = shop.subscribe(LiveQuery.sql("select id, 10 / price from item"));
        TestSubscription<Row> total = shop.subscribe(LiveQuery.sql("select sum(10 / price) from item"));
        TestSubscription<Byte> tiny =
                shop.subscribe(LiveQuery.sql("select shelf from item").mapTo(Byte.class));

        shop.insert("item", Map.of("id", 1, "price", 0, "shelf", 1000));
        assertThatThrownBy(shares::awaitChanges).hasMessageContaining("EVALUATION_FAILED");
        assertThatThrownBy(tiny::awaitChanges).hasMessageContaining("ROW_NOT_MAPPED");

        shop.update("item", Map.of("id", 1, "price", 5));
        shares.assertChanges().hasKinds(INSERTED);
        assertThatThrownBy(total::awaitChanges).hasMessageContaining("at transaction 1: EVALUATION_FAILED");
    }

    @Test
    void whatCannotBeDoneIsRefusedWithItsCause() {
        LiveQuery<Row> all = LiveQuery.sql("select * from item");
        assertThatThrownBy(() -> shop.subscribe(LiveQuery.sql("select id from item union select shelf from item")))
                .hasMessageContainingAll("NEEDS_REREAD", "UNION");
        assertThatThrownBy(() -> shop.subscribe(all.as(Caller.of("ann")))).hasMessageContaining("asApplication()");
        assertThatThrownBy(() -> shop.subscribe(LiveQuery.of(Ticket.class, Ticket.OPEN)))
                .hasMessageContaining("without entity classes");
        assertThatThrownBy(() -> shop.insert("items", Map.of())).hasMessageContaining("UNKNOWN_TABLE");
        assertThatThrownBy(() -> shop.insert("item", Map.of("cost", 1)))
                .hasMessageContaining("no column 'cost'. It has [id, shelf, price, doubled]");
        assertThatThrownBy(() -> shop.insert("item", Map.of("price", 1))).hasMessageContaining("a value for id");
        assertThatThrownBy(() -> shop.insert("item", Map.of("id", "one"))).hasMessageContaining("column id");
        assertThatThrownBy(() -> shop.update("item", Map.of("id", 1))).hasMessageContaining("has no row");

        shop.subscribe(all.as(Caller.of("ann")).asApplication());
        shop.insert("item", Map.of("id", 1));
        assertThatIllegalStateException()
                .isThrownBy(() -> shop.subscribe(all))
                .withMessageContaining("before the first write");
    }

    @Test
    void moreChangesThanATestCanHoldAreNotCutShortSilently() {
        TestSubscription<Row> notes = shop.subscribe(LiveQuery.sql("select text from note"));

        shop.inTransaction(() -> {
            for (int i = 0; i <= Recording.MAX_CHANGES; i++) {
                shop.insert("note", Map.of("text", "a"));
            }
        });

        assertThatThrownBy(notes::awaitChanges).hasMessageContaining("more than the 100000 changes");
    }
}
