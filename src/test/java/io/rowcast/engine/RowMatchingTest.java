package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.Row;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowMatchingTest {

    private static final String DDL = """
            create table parcel (id int primary key, state text, weight int);
            create table scan (place text, secret int);
            create table other (id int primary key)""";

    private final EngineFixture db = new EngineFixture(DDL);
    private final Table parcel = db.table("parcel");
    private final Table scan = db.table("scan");

    @Test
    void rowLeavesAndEntersWithItsFilter() {
        db.subscribe("held", "select id, state from parcel where state = 'held'");

        assertThat(db.commit(parcel.update(row(1, "held", 1), row(1, "sent", 1))))
                .containsExactly("held DELETED {id=1, state=held}");
        assertThat(db.commit(parcel.update(row(1, "sent", 1), row(1, "lost", 1))))
                .isEmpty();
        assertThat(db.commit(parcel.update(row(1, "lost", 1), row(1, "held", 1))))
                .containsExactly("held INSERTED {id=1, state=held}");
    }

    @Test
    void onlySelectedColumnsMakeAnUpdate() {
        db.subscribe("all", "select * from parcel where state = 'held'");
        db.subscribe("some", "select id, state from parcel where state = 'held'");

        assertThat(db.commit(parcel.update(row(1, "held", 1), row(1, "held", 2))))
                .containsExactly("all UPDATED {id=1, state=held, weight=2} was {id=1, state=held, weight=1}");
        assertThat(db.commit(parcel.update(row(1, "held", 2), row(1, "held", 2))))
                .isEmpty();
    }

    @Test
    void keyChangeDeletesThenInserts() {
        db.subscribe("a", "select id from parcel");

        assertThat(db.commit(parcel.update(row(5, "x", 1), row(6, "x", 1))))
                .containsExactly("a DELETED {id=5}", "a INSERTED {id=6}");
    }

    @Test
    void transactionIsNettedInTheOrderFirstTouched() {
        db.subscribe("a", "select id, weight from parcel where weight > 0");

        assertThat(db.commit(
                        parcel.update(row(3, "x", 1), row(3, "x", 2)),
                        parcel.insert(1, "x", 1),
                        parcel.insert(2, "x", 1),
                        parcel.delete(4, "x", 7),
                        parcel.update(row(5, "x", 1), row(5, "x", 0)),
                        parcel.delete(1, "x", 1),
                        parcel.update(row(2, "x", 1), row(2, "x", 9)),
                        parcel.insert(4, "y", 8),
                        parcel.update(row(5, "x", 0), row(5, "x", 1)),
                        parcel.update(row(3, "x", 2), row(3, "x", 0))))
                .containsExactly(
                        "a DELETED {id=3, weight=1}",
                        "a INSERTED {id=2, weight=9}",
                        "a UPDATED {id=4, weight=8} was {id=4, weight=7}");
    }

    @Test
    void rowsMaySwapADeferredKey() {
        db.subscribe("a", "select id, state from parcel");

        assertThat(db.commit(
                        parcel.update(row(1, "a", 0), row(2, "a", 0)), parcel.update(row(2, "b", 0), row(1, "b", 0))))
                .containsExactly(
                        "a UPDATED {id=1, state=b} was {id=1, state=a}",
                        "a UPDATED {id=2, state=a} was {id=2, state=b}");
    }

    @Test
    void truncateResetsEverySubscriberOfThatTable() {
        db.subscribe("never", "select * from parcel where 1 = 0");
        db.subscribe("all", "select id from parcel");
        db.subscribe("elsewhere", "select * from other");

        Outcome outcome = db.outcome(parcel.insert(1, "x", 1), parcel.truncate(), parcel.insert(2, "x", 1));

        assertThat(EngineFixture.lines(outcome)).containsExactly("all RESET", "all INSERTED {id=2}", "never RESET");
        Change<Row> reset = outcome.batches().get(0).changes().get(0);
        assertThat(reset.cause()).isEqualTo(Change.Cause.TRUNCATE);
        assertThat(reset.key().columns()).isEmpty();
    }

    @Test
    void keyCarriesTheTablesOwnName() {
        db.subscribe("a", "select state, id as number from parcel");

        Change<Row> change = onlyChanges(db.outcome(parcel.insert(7, "x", 1))).get(0);

        assertThat(change.key()).hasToString("{id=7}");
        assertThat(change.cause()).isEqualTo(Change.Cause.WRITE);
    }

    @Test
    void hiddenKeyIsStableTellsRowsApartAndNeedsTheSecret() {
        List<Row> keys = hiddenKeys("one secret");

        assertThat(keys).doesNotHaveDuplicates().isEqualTo(hiddenKeys("one secret"));
        assertThat(keys).doesNotContainAnyElementsOf(hiddenKeys("another"));
        assertThat(keys.get(0).columns()).containsExactly("rowcast_key");
    }

    @Test
    void hiddenKeyIsNotPartOfTheRow() {
        db.subscribe("a", "select state from parcel");

        Row row = onlyChanges(db.outcome(parcel.insert(7, "x", 1))).get(0).row();

        assertThat(row.columns()).containsExactly("state");
        assertThatThrownBy(() -> row.get(1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> row.get("id")).hasMessageContaining("no column 'id'");
    }

    @Test
    void tableWithoutKeyIsABagWhoseEqualRowsShareAKey() {
        db.subscribe("a", "select place from scan");

        List<Change<Row>> twins = onlyChanges(db.outcome(scan.insert("dock", 1), scan.insert("dock", 2)));
        assertThat(twins)
                .hasSize(2)
                .extracting(Change::key)
                .containsOnly(twins.get(0).key());
        assertThat(db.commit(scan.update(row("dock", 1), row("dock", 3)))).isEmpty();
        assertThat(db.commit(scan.delete("dock", 2), scan.insert("dock", 4))).isEmpty();
        assertThat(db.commit(scan.delete("dock", 3))).containsExactly("a DELETED {place=dock}");
        assertThat(db.commit(scan.update(row("dock", 4), row("van", 4))))
                .containsExactly("a DELETED {place=dock}", "a INSERTED {place=van}");
    }

    @Test
    void changeFromAnotherCatalogIsRefused() {
        RowChange foreign = Catalog.fromDdl(DDL).table("parcel").insert(1, "x", 1);

        assertThatThrownBy(() -> db.commit(foreign)).hasMessageContaining("another catalog");
    }

    private static List<Row> hiddenKeys(String secret) {
        EngineFixture fixture = new EngineFixture(
                DDL, EngineSettings.defaults().withKeySecret(secret.getBytes(StandardCharsets.UTF_8)));
        fixture.subscribe("a", "select state from parcel");
        Table table = fixture.table("parcel");
        return onlyChanges(fixture.outcome(table.insert(1, "same", 1), table.insert(2, "same", 1))).stream()
                .map(Change::key)
                .toList();
    }

    private static List<Change<Row>> onlyChanges(Outcome outcome) {
        assertThat(outcome.batches()).hasSize(1);
        return outcome.batches().get(0).changes();
    }
}
