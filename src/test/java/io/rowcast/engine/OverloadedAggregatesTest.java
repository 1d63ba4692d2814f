package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Tier;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A database with functions of its own under the aggregates' names. Each of them answers -1. */
class OverloadedAggregatesTest {

    private static InspectedShop shop;

    @BeforeAll
    static void start() throws SQLException {
        shop = new InspectedShop("""
                create type vector as (x real, y real);
                create domain price as numeric;
                create table t (id int primary key, cost price, v vector, note text);
                insert into t values (1, 2, (1, 1), 'a'), (2, 3, (1, 1), 'b');
                create function own(int, anyelement) returns int language sql as 'select -1';
                create aggregate sum(vector) (sfunc = own, stype = int);
                create aggregate avg(vector) (sfunc = own, stype = int);
                create aggregate avg(text) (sfunc = own, stype = int);
                create aggregate var_pop(anyelement) (sfunc = own, stype = int);
                create aggregate variance(price) (sfunc = own, stype = int);
                create aggregate count(text) (sfunc = own, stype = int);
                create function stddev(variadic price[]) returns int language sql as 'select -1';
                set search_path = public, pg_catalog;
                create aggregate var_samp(int) (sfunc = own, stype = int)""");
    }

    @AfterAll
    static void stop() throws SQLException {
        shop.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"sum(id)", "sum(cost)", "avg(id)", "avg(cost)", "var_pop(cost)", "pg_catalog.variance(cost)"})
    void thoseForOtherTypesCostNoTier(String call) throws SQLException {
        assertThat(answer(call)).isNotEqualTo("-1");
        assertThat(tier(call)).isEqualTo(Tier.FOLD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sum(v)", "avg(note)", "variance(cost)", "count(note)", "stddev(cost)", "var_samp(id)"})
    void oneThatTheDatabaseWouldCallIsLeftToIt(String call) throws SQLException {
        assertThat(answer(call)).isEqualTo("-1");
        assertThatThrownBy(() -> tier(call)).hasMessageStartingWith("NEEDS_REREAD");
    }

    private static String answer(String call) throws SQLException {
        return String.valueOf(shop.returned("select " + call + " from t").get(0)[0]);
    }

    private static Tier tier(String call) {
        return new SubscriptionEngine(shop.catalog())
                .register("c", Query.of("select " + call + " from t"))
                .tier();
    }
}
