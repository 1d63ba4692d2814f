package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Aggregates that only the database can answer, or not even it. */
class AggregateRereadTest implements ResultListener {

    private static InspectedShop shop;
    private final List<String> heard = new ArrayList<>();

    @BeforeAll
    static void start() throws SQLException {
        shop = new InspectedShop("""
                create table t (id int primary key, note text, done boolean, took interval, price money);
                insert into t values (1, 'a', true, '1 hour', 1), (2, 'b', false, '30 minutes', 2)""");
    }

    @AfterAll
    static void stop() throws SQLException {
        shop.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select coalesce(max(id), 0) from t                                   | true
            select done from t group by done order by done                       | true
            select 1 from t having true                                          | true
            with a as (table t) (select array_agg(id) from a) limit 1            | true
            select 0 union all (select count(*) from t)                          | true
            select percentile_disc(0.5) within group (order by id) from t        | true
            select max(id) filter (where done) over () from t                    | false
            select (select max(id) from t), id from t                            | false
            select id from t where id >= all (select max(id) from t)             | false
            with a as (select max(id) m from t) select id from t join a on m = id| false
            select distinct done from t                                          | false
            """)
    void onlyAQueryThatAggregatesStartsWithItsValue(String sql, boolean aggregates) throws SQLException {
        subscribeAndRead(sql);

        assertThat(heard.contains("RESET")).isEqualTo(aggregates);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select sum(took)::text from t                                    | 01:30:00
            select sum(price)::numeric from t                                | 3.00
            select sum(note) from t                                          | function sum(text) does not exist
            select avg(distinct done) filter (where id > 0) from t group by note | function avg(boolean) does not exist
            select sum(took) > interval '1 hour', sum(note order by id) from t | function sum(text) does not exist
            select avg(note), sum(done) from t having sum(note) > 1          | function avg(text) does not exist
            """)
    void sumOfWhatIsNoNumberGivesWhatTheDatabaseSays(String sql, String said) throws SQLException {
        assertThatThrownBy(() -> new SubscriptionEngine(shop.catalog()).register("c", Query.of(sql)))
                .hasMessageStartingWith("NEEDS_REREAD");

        subscribeAndRead(sql);

        assertThat(heard).last().isEqualTo(said);
    }

    private void subscribeAndRead(String sql) throws SQLException {
        SubscriptionEngine engine = new SubscriptionEngine(shop.catalog());
        Query query = Query.of(sql);
        Request request = Request.of("c", query).reread(shop.reader().inspect(query), "a reason");
        assertThat(engine.register(request).tier()).isEqualTo(Tier.REREAD);
        try (Read read = engine.nextRead()) {
            try {
                assertThat(shop.reader().run(read, read::begin) && read.install(this))
                        .isTrue();
            } catch (RowcastException refusal) {
                read.fail(refusal.code(), refusal.detail(), this);
            }
        }
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            Row row = change.row();
            heard.add(String.valueOf(
                    row == null ? change.kind() : row.get(row.columns().get(0))));
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        heard.add("unanswered");
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        heard.add(failure.message());
    }
}
