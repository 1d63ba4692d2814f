package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.rowcast.Tier;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.SqlAnswers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A {@link DurableEngine} that reads from PostgreSQL and is stored in it. */
class DurableJdbcTest {

    private static final String LEADERS =
            "select s.id, p.name, s.points from score s join player p on p.id = s.player order by s.points desc limit 2";

    private final ThrowawayPostgres server = ThrowawayPostgres.shared();
    private final String database = server.createDatabase();
    private final List<Connection> connections = new ArrayList<>();
    private Connection writer;
    private Catalog catalog;
    private Table score;
    private JdbcStore store;
    private JdbcReader reader;
    private DurableEngine engine;

    @BeforeEach
    void start() throws SQLException {
        server.execute(database, JdbcStore.DDL + """
                ; create table player (id int primary key, name text);
                create table score (id int primary key, player int, points int);
                insert into player values (1, 'Ann'), (2, 'Bob');
                insert into score values (1, 1, 10), (2, 2, 20), (3, 1, 5)""");
        writer = connect();
        catalog = Catalog.read(writer);
        score = catalog.table("score");
        store = new JdbcStore(connect(), catalog);
        reader = new JdbcReader(catalog, connect(), Duration.ofSeconds(30));
        engine = newEngine();
        store.commit(engine.prepareStart(reader.fence().position()));
    }

    @AfterEach
    void disconnect() throws SQLException {
        for (Connection connection : connections) {
            connection.close();
        }
    }

    @Test
    void aJoinStartsFromReadsThatAreAheadOfTheStreamAndSurvivesWithoutAnother() throws SQLException {
        store.commit(engine.prepareRegistration(DurableFixture.request("s", LEADERS)));
        Transaction duringRead = write("insert into score values (4, 2, 15)", score.insert(4, 2, 15));
        assertThat(read()).isEqualTo(2);
        assertThat(engine.entry("s").orElseThrow().lastValid()).isNull();
        apply(duringRead);
        apply(write("delete from score where id = 2", score.delete(2, 2, 20)));
        assertDelivered("s", LEADERS);

        DurableEngine former = engine;
        restart();
        assertThatIllegalStateException()
                .isThrownBy(() -> store.commit(former.prepareRemoval("ann", "s")))
                .withMessageContaining("taken the store over");
        assertThat(read()).isZero();
        apply(write("delete from score where id = 4", score.delete(4, 2, 15)));
        assertDelivered("s", LEADERS);

        store.commit(engine.prepareRemoval("ann", "s"));
        assertThat(store.load().states()).containsExactly(Envelope.STATE);
    }

    @Test
    void pastItsQuotaItGoesOnAsRereadUnderTheSameId() throws SQLException {
        store.commit(engine.prepareRegistration(
                DurableFixture.request("s", LEADERS).withQuota(20_000).allowReread()));
        read();
        apply(write("insert into score values (4, 2, 15)", score.insert(4, 2, 15)));
        assertThat(engine.entry("s").orElseThrow().tier()).isEqualTo(Tier.RETAIN);

        apply(write(
                "insert into score select i, 1, i from generate_series(100, 2099) i",
                IntStream.range(100, 2100).mapToObj(i -> score.insert(i, 1, i)).toArray(RowChange[]::new)));
        read();
        assertDelivered("s", LEADERS);
        restart();
        apply(write("delete from score where id = 2099", score.delete(2099, 1, 2099)));
        read();

        assertDelivered("s", LEADERS);
        LedgerEntry entry = engine.entry("s").orElseThrow();
        assertThat(entry.tier()).isEqualTo(Tier.REREAD);
        assertThat(entry.reason()).contains("quota");
        assertThat(entry.lastValid()).isEqualTo(engine.boundary());
    }

    @Test
    void aReadThatFailsStaysWanted() throws SQLException {
        String sql = "select sum(100 / (points - 5)) from score";
        store.commit(engine.prepareRegistration(DurableFixture.request("s", sql)));
        Connection lost = connect();
        JdbcReader broken = new JdbcReader(catalog, lost, Duration.ofSeconds(30));
        lost.close();

        assertThatExceptionOfType(SQLException.class).isThrownBy(() -> engine.prepareRead(broken));
        store.commit(engine.prepareRead(reader).orElseThrow());
        assertThat(engine.entry("s").orElseThrow().failure().code()).isEqualTo("EVALUATION_FAILED");

        apply(write("delete from score where id = 3", score.delete(3, 1, 5)));
        read();
        assertDelivered("s", sql);
        assertThat(engine.entry("s").orElseThrow().failure()).isNull();
    }

    private DurableEngine newEngine() {
        return new DurableEngine(
                catalog, EngineSettings.defaults(), database, "all", (operation, consumer, query, tables) -> true);
    }

    private void restart() throws SQLException {
        engine = newEngine();
        store.commit(engine.prepareRestore(store.load()));
    }

    private int read() throws SQLException {
        int reads = 0;
        for (Optional<Preparation> next; (next = engine.prepareRead(reader)).isPresent(); reads++) {
            store.commit(next.get());
            assertThat(next.get().failures()).isEmpty();
        }
        return reads;
    }

    private Transaction write(String sql, RowChange... changes) throws SQLException {
        String id = select("with change as (" + sql + ") select pg_current_xact_id()")
                .get(0);
        return Transaction.of(reader.fence().position(), changes).withId(Long.parseLong(id));
    }

    private void apply(Transaction transaction) throws SQLException {
        store.commit(engine.prepareTransaction(database, engine.boundary(), transaction)
                .orElseThrow());
    }

    private void assertDelivered(String id, String sql) throws SQLException {
        FaultyStore subscriber = new FaultyStore();
        for (String hex : select("select encode(batch, 'hex') from outbox order by sequence")) {
            new StoredFormat(catalog)
                    .readBatches(HexFormat.of().parseHex(hex), id)
                    .forEach(subscriber::apply);
        }
        assertThat(subscriber.rows(id))
                .containsExactlyInAnyOrderElementsOf(select("select trim(q::text, '()') from (" + sql + ") q"));
    }

    private List<String> select(String sql) throws SQLException {
        return SqlAnswers.column(writer, sql);
    }

    private Connection connect() throws SQLException {
        Connection connection = server.connect(database);
        connections.add(connection);
        return connection;
    }
}
