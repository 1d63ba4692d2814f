package io.rowcast.spring.internal.ledger;

import static io.rowcast.spring.internal.ledger.Office.ITEM;
import static io.rowcast.spring.internal.ledger.Office.code;
import static io.rowcast.spring.internal.ledger.Office.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Column;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.mapping.ResultValue;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.mapping.RowTypes;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.ResolvableType;

class EditedQueryTest extends OfficeTests {

    private final List<Object> rows = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "id, size | size, id",
                "name, size, id | id, size",
                "id, size | id, name, size",
                "id, size | id, cast(size as bigint) as size",
                "id, size, id + 1, size + 1 | id, size, size + 1, id + 1"
            })
    void columnsAreLinedUpByName(String before, String after) throws Exception {
        office.sync(items, edit(before, after, Sized.class, true, false));

        assertThat(rows).containsExactly(new Sized(1, 20), new Sized(2, 30));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "id, size as weight | id, size",
                "id, name as size | id, size",
                "id, cast(size as bigint) as size | id, size",
                "id, size, id as size | id, size"
            })
    void rowThatLacksAColumnIsParkedAtOnce(String before, String after) throws Exception {
        ListenerCourier courier = edit(before, after, Sized.class, true, true);
        office.sync(items, courier);

        assertThat(rows).containsExactly(new Sized(2, 30));
        assertThat(office.parked(items)).hasSize(1);
        assertThat(office.failures)
                .allSatisfy(failure -> assertThat(failure.message()).contains("edited", "column 'size'"))
                .extracting(SubscriptionFailure::code)
                .containsExactly("ROW_NOT_MAPPED", "PARKED");
    }

    @Test
    void batchThatLacksAColumnPauses() {
        ListenerCourier courier = edit("id, name", "id, size", Sized.class, false, true);

        eventually(() -> assertThat(code(courier)).isEqualTo("PAUSED"));
        eventually(() -> assertThat(office.failures)
                .extracting(SubscriptionFailure::code)
                .containsExactly("ROW_NOT_MAPPED", "PAUSED"));
        assertThat(rows).isEmpty();
    }

    @Test
    void rowListenerGetsTheOldColumns() throws Exception {
        office.sync(items, edit("id, name", "size", Row.class, true, false));

        assertThat(rows).map(Object::toString).containsExactly("{id=1, name=a}", "{size=30}");
    }

    @Test
    void namelessColumnsAreNotTrustedAcrossAnEditThoughTheyLookTheSame() throws Exception {
        ListenerCourier courier = edit("size + 0, id + 0", "id + 0, size + 0", Positional.class, true, false);
        office.sync(items, courier);

        assertThat(rows).containsExactly(new Positional(2, 30));
        assertThat(office.parked(items)).hasSize(1);
    }

    private ListenerCourier edit(String before, String after, Class<?> type, boolean changes, boolean batches) {
        String sql = "select " + after + " from item";
        office.commit(items, "select " + before + " from item", List.of(List.of(ITEM.insert(1, "a", 20))));
        office.commit(items, sql, List.of(List.of(ITEM.insert(2, "b", 30))));
        List<Column> columns = Office.columns(sql);
        RowMapper mapper = type == Row.class
                ? RowMapper.UNMAPPED
                : RowTypes.byNameOrPosition(ResolvableType.forClass(type), ResultValue.cells(columns));
        Recipient recipient = new Recipient(
                "items",
                mapper,
                columns.size(),
                changes ? change -> rows.add(change.row()) : null,
                batches ? batch -> {} : null);
        return office.couriers.claim(items, recipient, columns, 1, true);
    }

    record Sized(int id, long size) {}

    record Positional(int first, int second) {}
}
