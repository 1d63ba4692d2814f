package io.rowcast.spring.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.spring.internal.mapping.RowMapper;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Partial rows, and the keys of mapped ones. The values of each type are tested against the database, over HTTP. */
class BatchJsonTest {

    private static final Query QUERY = Query.of("select * from desk");

    private final Catalog catalog = Catalog.fromDdl("create table desk (owner text, desk_id int primary key)");
    private final Table desk = catalog.table("desk");

    @Test
    void oldRowHasOnlyTheCellsThatWereSent() {
        RowChange delete = desk.delete(RowChange.MISSING, 7);

        assertThat(change(delete, RowMapper.UNMAPPED).get("row")).hasToString("{\"desk_id\":7}");
        assertThat(change(delete, row -> row.get("owner")).get("row").isNull()).isTrue();
    }

    @Test
    void keyIsPlainOnlyWhereTheMappedRowShowsIt() {
        assertThat(key(row -> Map.of("deskId", row.get("desk_id")))).hasToString("{\"desk_id\":7}");
        assertThat(key(row -> row.get("desk_id"))).hasToString("{\"desk_id\":7}");

        assertThat(key(row -> Map.of("deskId", "scrambled")).propertyNames()).containsExactly("rowcast_key");
        assertThat(key(row -> Map.of("floor", 7)).propertyNames()).containsExactly("rowcast_key");
        assertThat(key(row -> row.get("owner")).propertyNames()).containsExactly("rowcast_key");
    }

    @Test
    void oneValueDoesNotShowTwoKeyColumnsThatHappenToBeEqual() {
        Catalog seats = Catalog.fromDdl("create table seat (id int, \"ID\" int, primary key (id, \"ID\"))");
        SubscriptionEngine engine = new SubscriptionEngine(seats);
        engine.register("test", Query.of("select * from seat"));
        Row key = engine.dispatch(Transaction.of("0/1", seats.table("seat").insert(1, 1)))
                .batches()
                .get(0)
                .changes()
                .get(0)
                .key();

        assertThat(key.columns()).containsExactly("id", "ID");
        assertThat(KeyMask.isNeeded(key, JsonMapper.shared().valueToTree(Map.of("id", 1))))
                .isTrue();
        assertThat(KeyMask.isNeeded(key, JsonMapper.shared().valueToTree(1))).isTrue();
    }

    @Test
    void maskedKeysCannotBeLookedUpInAnotherSubscription() {
        assertThat(key(row -> row.get("owner"))).isNotEqualTo(key(row -> row.get("owner")));
    }

    private JsonNode key(RowMapper mapper) {
        return change(desk.insert("Ada", 7), mapper).get("key");
    }

    private JsonNode change(RowChange change, RowMapper mapper) {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("test", QUERY);
        ChangeBatch<Row> batch =
                engine.dispatch(Transaction.of("0/1", change)).batches().get(0);
        BatchJson json = new BatchJson(engine.describe(QUERY).columns(), mapper, JsonMapper.shared());
        return JsonMapper.shared()
                .readTree(new String(json.batch("s", 1, batch), UTF_8))
                .at("/changes/0");
    }
}
