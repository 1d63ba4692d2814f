package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;

class StoredFormatTest {

    private final EngineFixture f = new EngineFixture("""
            create type mood as enum ('sad', 'ok');
            create table t (id bigint primary key, amount numeric(38, 10), moods mood[], seen timestamptz, raw bytea)""");
    private final StoredFormat format = new StoredFormat(f.catalog);

    @Test
    void batchesComeBackWholeWithoutTheirTable() {
        Table t = f.table("t");
        Object[] first = row(9007199254740993L, "98765432109876543210.0000000001", "{sad,NULL}", "infinity", "\\x01ff");
        Object[] second = row(9007199254740993L, "NaN", null, "2025-01-01 12:00:00.000001+00", null);
        f.subscribe("a", "select * from t");
        List<ChangeBatch<Row>> made = Stream.of(
                        t.insert(first), t.update(first, second), t.delete(second), t.truncate())
                .map(change -> f.outcome(change).batches().get(0))
                .toList();
        BatchWriter writer = format.batchWriter();
        made.forEach(batch -> writer.add(batch, 40 + batch.sequence()));

        List<StoredBatch> read = new StoredFormat(Catalog.fromDdl("")).readBatches(writer.toBytes(), "renamed");
        assertThat(read).extracting(StoredBatch::sequence).containsExactly(41L, 42L, 43L, 44L);
        assertThat(read)
                .extracting(StoredFormatTest::print)
                .isEqualTo(made.stream().map(StoredFormatTest::print).toList());
        assertThat(read.get(3).columns())
                .hasToString("[id bigint, amount numeric, moods mood[], seen timestamp with time zone, raw bytea]");
        assertThat(read.get(0).changes().get(0).subscription()).isEqualTo("renamed");
    }

    @Test
    void aHiddenKeyIsNotStoredAndOneChangeCanBeStoredAgain() {
        f.subscribe("a", "select amount from t");
        ChangeBatch<Row> made = f.outcome(
                        f.table("t").insert(1, 1, null, null, null),
                        f.table("t").insert(0x7365637265742121L, 2, null, null, null))
                .batches()
                .get(0);
        BatchWriter writer = format.batchWriter();
        writer.add(made, 1);
        assertThat(new String(writer.toBytes(), StandardCharsets.ISO_8859_1)).doesNotContain("secret!!");

        BatchWriter again = format.batchWriter();
        again.add(format.readBatches(writer.toBytes(), "a").get(0).only(1), 1);
        assertThat(format.readBatches(again.toBytes(), "a").get(0).changes())
                .extracting(Change::id, Change::key)
                .containsExactly(Tuple.tuple(
                        made.changes().get(1).id(), made.changes().get(1).key()));
    }

    @Test
    void aQueryComesBackAsTheSameQuery() {
        Map<String, Object> binds = new HashMap<>();
        binds.put("ids", List.of(1, 2L));
        binds.put("none", new int[0]);
        binds.put("amount", new BigDecimal("1.50"));
        binds.put("seen", OffsetDateTime.parse("2025-01-01T12:00+02:00"));
        binds.put("moods", List.of("sad"));
        binds.put("raw", null);
        Query query = Query.named(
                "select * from t where id = any(:ids) or id = any(:none) or amount > :amount or seen < :seen"
                        + " or moods[1] = any(:moods) or raw = :raw or amount = -:amount",
                binds);

        Query read = format.readQuery(format.write(query));
        assertThat(f.engine.register("a", read)).isSameAs(f.engine.register("a", query));
        assertThat(format.write(read)).isEqualTo(format.write(query));
    }

    @Test
    void bytesThatAreCutShortOrFromALaterReleaseAreRefused() {
        byte[] bytes = format.write(Query.of("select * from t where id = ?", 1));
        assertThatThrownBy(() -> format.readQuery(Arrays.copyOf(bytes, bytes.length - 1)))
                .hasMessageContaining("DAMAGED_STATE");
        bytes[0] = 9;
        assertThatThrownBy(() -> format.readBatches(bytes, "a")).hasMessageContaining("format 9");
    }

    private static String print(ChangeBatch<Row> batch) {
        return batch.position()
                + batch.complete()
                + batch.changes().stream()
                        .map(change -> Arrays.asList(
                                change.id(),
                                change.kind(),
                                change.cause(),
                                change.key(),
                                change.row(),
                                change.previous()))
                        .toList();
    }
}
