package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.rowcast.RowcastException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A {@link DurableEngine} on a {@link FaultyStore}, started at 0/1. Every subscription is Ann's. */
final class DurableFixture {

    static final String SOURCE = "shop";
    static final String DDL = """
            create table t (id int primary key, n int, body text);
            create table u (id int primary key, name text);
            create table bag (n int);
            create table price (amount numeric primary key)""";

    final FaultyStore store = new FaultyStore();
    Catalog catalog = Catalog.fromDdl(DDL);
    final Table t = catalog.table("t");
    final Table u = catalog.table("u");
    final Table bag = catalog.table("bag");
    EngineSettings settings;
    Authoriser authoriser = (operation, consumer, query, tables) -> true;
    DurableEngine engine;

    DurableFixture() {
        this(catalog -> EngineSettings.defaults());
    }

    DurableFixture(Function<Catalog, EngineSettings> settings) {
        this.settings = settings.apply(catalog);
        engine = newEngine();
        commit(engine.prepareStart("0/1"));
    }

    static Request request(String id, String sql) {
        return Request.of("ann", Query.of(sql)).withId(id).withSnapshot();
    }

    /** Returns its detail. */
    static AbstractStringAssert<?> assertRefused(String code, ThrowingCallable call) {
        RowcastException refusal = assertThatExceptionOfType(RowcastException.class)
                .isThrownBy(call)
                .actual();
        assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
        return assertThat(refusal.detail());
    }

    DurableEngine newEngine() {
        return new DurableEngine(
                catalog,
                settings,
                SOURCE,
                "directory",
                (operation, consumer, query, tables) -> authoriser.allows(operation, consumer, query, tables));
    }

    Preparation commit(Preparation preparation) {
        assertThat(store.persist(preparation, FaultyStore.Fault.NONE)).isEqualTo(FaultyStore.Answer.COMMITTED);
        preparation.publish();
        return preparation;
    }

    Preparation register(String id, String sql, RowChange... rows) {
        return register(request(id, sql), rows);
    }

    Preparation register(Request request, RowChange... rows) {
        return commit(engine.prepareRegistration(request, engine.boundary(), tables(rows)));
    }

    /** A table without one of these rows is empty. */
    Map<Table, List<RowChange>> tables(RowChange... rows) {
        return catalog.tables().stream()
                .collect(Collectors.toMap(
                        table -> table,
                        table -> Stream.of(rows)
                                .filter(row -> row.table() == table)
                                .toList()));
    }

    Preparation prepare(String position, RowChange... changes) {
        return engine.prepareTransaction(SOURCE, engine.boundary(), Transaction.of(position, changes))
                .orElseThrow();
    }

    Preparation apply(String position, RowChange... changes) {
        return commit(prepare(position, changes));
    }

    void acknowledge(String id, String through) {
        commit(engine.prepareAcknowledgement("ann", id, through));
    }

    Preparation restart() {
        engine = newEngine();
        return commit(engine.prepareRestore(store.load()));
    }

    LedgerEntry entry(String id) {
        return engine.entry(id).orElseThrow();
    }
}
