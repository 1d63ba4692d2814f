package io.rowcast.manual.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.cdc.ChangeParser;
import io.rowcast.cdc.ChangeSink;
import io.rowcast.cdc.ParserSettings;
import io.rowcast.engine.AccessRules;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.DurableEngine;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.JdbcReader;
import io.rowcast.engine.OpenTransaction;
import io.rowcast.engine.Outcome;
import io.rowcast.engine.Preparation;
import io.rowcast.engine.Query;
import io.rowcast.engine.Read;
import io.rowcast.engine.Request;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.StateSink;
import io.rowcast.engine.StoredEntries;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.manual.Page;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineExamplesTest {

    private static final String ORDERS = "create table orders (id bigint primary key, status text, total numeric)";

    private final Heard listener = new Heard();

    @Test
    void aTransactionGivesChanges() {
        Catalog catalog = Catalog.fromDdl("create table orders (id bigint primary key, status text, total numeric)");
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("billing", Query.of("select id, total from orders where status = ?", "PAID"));

        Table orders = catalog.table("orders");
        Outcome outcome = engine.dispatch(Transaction.of(
                "0/1A2B3C8", orders.update(new Object[] {7, "OPEN", "120.50"}, new Object[] {7, "PAID", "120.50"})));

        Change<Row> change = outcome.batches().get(0).changes().get(0);
        assertThat(change.kind() + " " + change.row()).isEqualTo("INSERTED {id=7, total=120.50}");

        List<RowChange> changes = List.of(orders.insert(8, "PAID", 1), orders.insert(9, "OPEN", 2));
        String position = "0/1A2B400";
        try (OpenTransaction open = engine.begin()) {
            changes.forEach(open::add);
            open.commit(position, listener);
        }
        assertThat(listener.lines).containsExactly("INSERTED {id=8, total=1}");
    }

    @Test
    void aCheckpointIsRestored() {
        Catalog catalog = Catalog.fromDdl(ORDERS);
        Table orders = catalog.table("orders");
        List<Request> requestsOfOneState = List.of(Request.of("billing", Query.of("select id from orders"))
                .withId("all")
                .withReads()
                .durable("orders", 1));
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register(requestsOfOneState);
        Transaction transaction = Transaction.of("0/10", orders.insert(1, "OPEN", 1));
        Heard outgoing = new Heard();
        OneState sink = new OneState();

        engine.dispatch(transaction, outgoing);
        engine.checkpoint(sink);

        engine = new SubscriptionEngine(catalog);
        Iterator<Map.Entry<byte[], byte[]>> itsEntries = sink.entries.entrySet().iterator();
        engine.restore(requestsOfOneState, itsEntries, listener);
        engine.dispatch(Transaction.of("0/20", orders.insert(2, "OPEN", 1)), listener);

        assertThat(sink.entries).isNotEmpty();
        assertThat(outgoing.lines).containsExactly("INSERTED {id=1}");
        assertThat(listener.lines).containsExactly("INSERTED {id=2}");
    }

    @Test
    void callersGetTheirRowsFromADatabase(@TempDir Path folder) throws IOException, SQLException {
        String script = """
                create role app_user;
                create table ticket (id bigint primary key, owner text);
                create table task (id bigint primary key, owner text);
                alter table ticket replica identity full;
                alter table task replica identity full;
                grant select on task to app_user;
                """ + Page.texts("docs/security.md", "sql").get(0);
        try (ThrowawayPostgres server = ThrowawayPostgres.start(Map.of());
                Connection connection = server.connect("postgres")) {
            server.execute("postgres", script);
            server.execute(
                    "postgres",
                    "insert into ticket values (1, 'ann'), (2, 'bob'); insert into task values (3, 'bob'), (4, 'ann')");
            Catalog catalog = readBothWays(connection, script);
            SubscriptionEngine engine = new SubscriptionEngine(catalog);

            AccessRules rules = AccessRules.read(catalog, connection);
            Caller ann = Caller.of("app_user").with("app.user_id", "ann");
            engine.register(Request.of("ann", Query.of("select id from ticket"))
                    .as(ann, rules)
                    .withSnapshot());

            AccessRules own = rules.withRule(
                    catalog.table("task"),
                    caller -> Query.of(
                            "select * from task where owner = ?",
                            caller.settings().get("app.user_id")));
            engine.register(Request.of("ann", Query.of("select id from task"))
                    .as(ann, own)
                    .withSnapshot());
            answerReads(engine, catalog, connection);

            assertThat(listener.lines)
                    .containsExactly("RESET null", "INSERTED {id=1}", "RESET null", "INSERTED {id=4}");
            Files.writeString(folder.resolve("schema.sql"), script);
            followRulesOfAScript(folder, ann);
        }
    }

    private static Catalog readBothWays(Connection connection, String ddl) throws SQLException {
        Catalog live = Catalog.read(connection);
        Catalog offline = Catalog.fromDdl("postgresql", ddl);

        assertThat(offline.table("ticket").sqlName())
                .isEqualTo(live.table("ticket").sqlName());
        return live;
    }

    private void answerReads(SubscriptionEngine engine, Catalog catalog, Connection connection) throws SQLException {
        JdbcReader reader = new JdbcReader(catalog, connection, Duration.ofSeconds(30));
        for (Read read; (read = engine.nextRead()) != null; read.close()) {
            try {
                if (reader.run(read, read::begin)) {
                    read.install(listener);
                }
            } catch (RowcastException e) {
                read.fail(e.code(), e.detail(), listener);
            }
        }
    }

    private static void followRulesOfAScript(Path folder, Caller ann) throws IOException {
        String ddl = Files.readString(folder.resolve("schema.sql"));
        Catalog catalog = Catalog.fromDdl(ddl);
        AccessRules rules = AccessRules.fromDdl(catalog, ddl);

        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register(Request.of("ann", Query.of("select id from ticket")).as(ann, rules));
        Table ticket = catalog.table("ticket");
        Heard heard = new Heard();
        engine.dispatch(Transaction.of("0/10", ticket.insert(5, "bob"), ticket.insert(6, "ann")), heard);
        assertThat(heard.lines).containsExactly("INSERTED {id=6}");
    }

    @Test
    void aParserFeedsTheEngine() throws SQLException {
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        String database = server.createDatabase();
        server.execute(database, ORDERS + "; create publication shop for table orders");
        List<ByteBuffer> messages = new ArrayList<>();
        try (Connection connection = server.connect(database);
                Statement statement = connection.createStatement()) {
            statement.execute("select pg_create_logical_replication_slot('manual', 'pgoutput', true)");
            statement.execute("insert into orders values (7, 'PAID', 120.50)");
            ResultSet rows = statement.executeQuery("select data from pg_logical_slot_get_binary_changes("
                    + "'manual', null, null, 'proto_version', '1', 'publication_names', 'shop')");
            while (rows.next()) {
                messages.add(ByteBuffer.wrap(rows.getBytes(1)));
            }
        }
        Catalog catalog = Catalog.fromDdl(ORDERS);
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("billing", Query.of("select total from orders"));

        ChangeParser parser = ChangeParser.pgoutput(catalog, ParserSettings.defaults());
        ChangeSink sink = ChangeSink.dispatchingTo(engine, listener);
        for (ByteBuffer message : messages) {
            parser.parse(message, sink);
        }
        parser.finish(sink);

        assertThat(listener.lines).containsExactly("INSERTED {total=120.50}");
    }

    @Test
    void aDurableEngineWorksAroundAStore() {
        Catalog catalog = Catalog.fromDdl("create table score (id int primary key, points int)");
        Table score = catalog.table("score");
        Store store = new Store(new StoredEntries());

        DurableEngine engine = new DurableEngine(
                catalog,
                EngineSettings.defaults(),
                "shop",
                "directory",
                (operation, consumer, query, tables) -> consumer.equals("ann"));
        store.commit(engine.prepareStart("0/10"));

        Request top = Request.of("ann", Query.of("select * from score order by points desc limit 10"))
                .withId("top")
                .withSnapshot();
        store.commit(engine.prepareRegistration(
                top, "0/10", Map.of(score, List.of(score.insert(1, 40), score.insert(2, 75)))));

        Optional<Preparation> next =
                engine.prepareTransaction("shop", "0/10", Transaction.of("0/20", score.insert(3, 90)));
        if (next.isPresent()) {
            store.commit(next.get());
            deliver(next.get().batches());
        }
        store.commit(engine.prepareAcknowledgement("ann", "top", "0/20"));

        assertThat(listener.lines).containsExactly("{id=3, points=90}");
        assertThat(engine.entry("top").orElseThrow().unread()).isNull();
    }

    private void deliver(List<ChangeBatch<Row>> batches) {
        batches.forEach(batch -> batch.changes().forEach(change -> listener.lines.add(String.valueOf(change.row()))));
    }

    private record Store(StoredEntries entries) {
        void commit(Preparation next) {
            next.writeTo(entries);
            next.publish();
        }
    }

    private static final class OneState implements StateSink {
        private final Map<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

        @Override
        public void put(String state, byte[] key, byte[] value) {
            entries.put(key, value);
        }

        @Override
        public void remove(String state, byte[] key) {
            entries.remove(key);
        }

        @Override
        public void removeAll(String state, byte[] prefix) {
            entries.keySet().removeIf(key -> Arrays.equals(Arrays.copyOf(key, prefix.length), prefix));
        }
    }
}
