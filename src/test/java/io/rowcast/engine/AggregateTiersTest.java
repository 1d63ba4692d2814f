package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateTiersTest {

    private final SubscriptionEngine engine = new SubscriptionEngine(
            Catalog.fromDdl("create table orders (id int primary key, total numeric, placed timestamptz, note text)"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select date_trunc('day', placed, 'Europe/Paris'), sum(total) from orders group by 1",
                "select date_trunc('day', placed at time zone 'Europe/Paris'), sum(total) from orders group by 1",
                "select date_bin('15 minutes', placed, '2001-01-01'), count(*) from orders group by 1",
                "select date_bin(interval '1 hour', placed, timestamptz '2001-01-01 00:00+00'), count(*) from orders group by 1",
                "select pg_catalog.sum(total), variance(id), stddev(total::real), count(note) from orders"
            })
    void theseAreFolded(String sql) {
        assertThat(engine.describe(Query.of(sql)).tier()).isEqualTo(Tier.FOLD);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select max(total) from orders",
                "select count(distinct note) from orders",
                "select note, count(*) from orders group by note limit 3",
                "select sum(n) from (select count(*) n from orders group by note) o",
                "select * from tumble((select placed from orders group by 1), placed, '1 day')",
                "select * from tumble((select placed from tumble(orders, placed, '1 day')), placed, '1 day')"
            })
    void theseAreRetained(String sql) {
        assertThat(engine.describe(Query.of(sql)).tier()).isEqualTo(Tier.RETAIN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select string_agg(note, ',') from orders",
                "select sum(note) from orders",
                "select avg(placed - placed) from orders",
                "select stddev(distinct total) from orders",
                "select sum(total order by id) from orders",
                "select sum(total) over () from orders",
                "select note, count(*) from orders group by rollup (note)",
                "select note, count(*) from orders group by note order by 2 fetch first 3 rows with ties"
            })
    void theseNeedTheDatabase(String sql) {
        assertThatThrownBy(() -> engine.describe(Query.of(sql)))
                .isInstanceOfSatisfying(
                        RowcastException.class, e -> assertThat(e.code()).isEqualTo("NEEDS_REREAD"));
    }
}
