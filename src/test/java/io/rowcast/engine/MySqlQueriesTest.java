package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The tiers of chosen queries, with their results held to both servers. */
class MySqlQueriesTest {

    private static final Catalog CATALOG = Catalog.fromDdl(
            "mysql", "create table t (id int primary key, n bigint, u int unsigned, d double, s varchar(9))");

    @ParameterizedTest
    @EnumSource
    void eachHasItsTierAndTheServersResult(Product product) throws Exception {
        assumeTrue(product.isExpected(), product + " is not installed");
        ThrowawayMySql server = ThrowawayMySql.shared(product);
        String database = server.createDatabase();
        server.execute(database, resource("mysql-schema.sql"));
        try (Connection writing = server.connect(database);
                Connection reading = server.connect(database)) {
            JdbcDifferential differential = new JdbcDifferential(writing, reading, new MySqlOracle(writing));
            List<String> lines = resource("mysql-queries.txt")
                    .lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .toList();
            for (String line : lines) {
                String[] parts = line.split(" \\| ", -1);
                Query query = Query.of(
                        parts[1],
                        Arrays.stream(parts).skip(2).map(MySqlQueriesTest::bind).toArray());
                assertThat(describe(differential.catalog(), query)).as(parts[1]).contains(parts[0]);
                differential.follow(query);
            }
            String extremes = "min(total), max(quantity), sum(total), count(distinct stock), max(placed_at)";
            assertThat(differential.followDaily(extremes, "placed_at")).isEqualTo(Tier.FOLD);
            differential.commit(List.of(
                    Query.of(
                            "insert into orders (id, customer_id, status, total, quantity, note) values (4, 3, 'PAID', 99.99, -1, 'RUSH')"),
                    Query.of("update Customer set name = 'bob', vip = 1 where id = 2")));
            differential.commit(List.of(Query.of("update orders set quantity = -quantity where id = 4")));
            differential.commit(List.of(Query.of("delete from orders where id = 1")));
            assertThat(differential.compared()).isGreaterThan(4 * lines.size());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "n + 9223372036854775807, BIGINT",
        "u - 2, BIGINT UNSIGNED",
        "d * 1e308, DOUBLE",
        "-9223372036854775808 div -n, BIGINT"
    })
    void anOverflowFailsTheRow(String value, String type) {
        List<String> failures = new ArrayList<>();
        SubscriptionEngine engine = new SubscriptionEngine(CATALOG);
        engine.register("all", Query.of("select id from t where " + value + " > 0"));

        engine.dispatch(Transaction.of("0/1", CATALOG.table("t").insert(1, 1, 1, 10, "")), new ResultListener() {
            @Override
            public void onBatch(Registration subscription, ChangeBatch<Row> batch) {}

            @Override
            public void onUnanswered(Registration subscription, UnansweredCell cell) {}

            @Override
            public void onFailure(Registration subscription, SubscriptionFailure failure) {
                failures.add(failure.message());
            }
        });

        assertThat(failures).singleElement().asString().contains(type + " value is out of range");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "select id from t where n = 1 /*!50000 or 1 */ | a comment that the server may run",
                "select id from t partition (p0) | cannot choose partitions",
                "select id from t where n = any(n) | no arrays",
                "select id from t where s = x'f' | other characters than their digits",
                "select id from t limit 1.5 | takes a whole number",
                "select id from t where s collate latin1_bin = 'a' | not one of the character set utf8mb4"
            })
    void whatTheServerWouldReadOtherwiseIsRefused(String sql, String cause) {
        assertThatThrownBy(() -> new SubscriptionEngine(CATALOG).register("all", Query.of(sql)))
                .hasMessageContaining(cause);
    }

    @Test
    void hibernatesCastToDoubleIsKept() {
        assertThat(describe(CATALOG, Query.of("select cast(t1_0.n as float(53)) from t t1_0")))
                .isEqualTo("MATCH");
    }

    @ParameterizedTest
    @CsvSource({
        "8.4.3, charset utf8mb4, 1",
        "10.11.9-MariaDB, charset utf8mb4, 0",
        "10.6.9-MariaDB, charset latin1, 0",
        "11.8.2-MariaDB, charset utf8mb4, 1",
        "11.8.2-MariaDB, charset utf8, 1",
        "10.11.9-MariaDB, charset utf8mb4 collate uca1400_ai_ci, 1"
    })
    void eachServersDefaultCollationIsKept(String version, String options, int sharpSIsTwo) {
        Catalog catalog = Catalog.fromDdl(
                "mysql", "-- Server version " + version + "\ncreate table t (id int primary key, s text) " + options);
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("q", Query.of("select id from t where s = 'STRASSE'"));

        assertThat(describe(
                        catalog, Query.of("select id from t where s > 'a' or lower(s) like 'b%' or s in ('c', 'd')")))
                .isEqualTo("MATCH");
        assertThat(engine.dispatch(Transaction.of("0/1", catalog.table("t").insert(1, "Straße")))
                        .batches())
                .hasSize(sharpSIsTwo);
    }

    @Test
    void equalityAndLikeUseTheIndex() {
        SubscriptionEngine engine = new SubscriptionEngine(CATALOG);
        String scan = engine.describe(
                        Request.of("all", Query.of("select id from t where s <> 'a' or n is null or u + n > d")))
                .access();

        for (String filter : List.of("s = 'a'", "s in ('a', 'b')", "s like 'a%'", "s > 'a'", "n = '5'")) {
            assertThat(engine.describe(Request.of("all", Query.of("select id from t where " + filter)))
                            .access())
                    .as(filter)
                    .isNotEqualTo(scan);
        }
    }

    private static String describe(Catalog catalog, Query query) {
        try {
            return new SubscriptionEngine(catalog)
                    .describe(Request.of("all", query))
                    .tier()
                    .name();
        } catch (RowcastException refusal) {
            return refusal.code().equals("NEEDS_REREAD") ? refusal.detail() : refusal.code();
        }
    }

    private static Object bind(String text) {
        return text.matches("\\d+") ? (Object) Long.valueOf(text) : text;
    }

    static String resource(String name) throws IOException {
        try (InputStream in = MySqlQueriesTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
