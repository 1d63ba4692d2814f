package io.rowcast.manual.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.manual.Block;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.springframework.beans.factory.annotation.Autowired;

/** Every query of an SQL block gets the tier that its first line states, and gives rows. */
interface SqlExamples {

    Pattern TIER = Pattern.compile("-- (MATCH|FOLD|RETAIN|REREAD)\\b");
    Map<String, Object> BINDS = Map.of("since", Instant.EPOCH, "floor", 100);

    @TestFactory
    default Stream<DynamicTest> everyQueryHasItsTierAndRows(@Autowired Rowcast rowcast) {
        return Block.examples("sql")
                .flatMap(block -> Stream.of(block.text().split("\n\n"))
                        .map(sql -> dynamicTest(block.page() + ": " + sql, () -> check(sql, rowcast))));
    }

    private static void check(String sql, Rowcast rowcast) {
        Matcher tier = TIER.matcher(sql);
        assertThat(tier.lookingAt()).as("begins with its tier").isTrue();
        LiveQuery<Row> query = LiveQuery.sql(sql).withSnapshot();
        for (String name : BINDS.keySet()) {
            query = sql.contains(":" + name) ? query.bind(name, BINDS.get(name)) : query;
        }
        List<Change<Row>> changes = new CopyOnWriteArrayList<>();

        try (Subscription subscription = rowcast.subscribe(query, batch -> changes.addAll(batch.changes()))) {
            rowcast.sync(ShopExamplesTest.PATIENCE);

            assertThat(subscription.tier()).isEqualTo(Tier.valueOf(tier.group(1)));
            assertThat(subscription.failure()).isNull();
            assertThat(changes).extracting(Change::kind).startsWith(Change.Kind.RESET, Change.Kind.INSERTED);
        }
    }
}
