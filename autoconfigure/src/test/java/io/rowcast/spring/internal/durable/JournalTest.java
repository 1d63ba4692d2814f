package io.rowcast.spring.internal.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Transaction;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.store.Segment;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.database.StoreException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {

    private final Catalog catalog = Catalog.fromDdl("create table note (id int primary key, body text)");
    private final StoredFormat format = new StoredFormat(catalog);
    private final Terms terms = new Terms(
            Query.of("select * from note where id > ?", 0), Options.DEFAULTS, Terms.Owner.DECLARATION, "notes", 0);

    @Test
    void replaysTheSameInOrderFromDiskAsOftenAsAsked(@TempDir Path folder) {
        Member member = new Member(3, "notes", terms, "state");
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        engine.register("notes", terms.query());
        try (Journal journal = new Journal(format, folder)) {
            journal.removeAll("state", new byte[0]);
            journal.put("state", new byte[] {1}, new byte[9 << 20]);
            for (int id = 1; id <= 600; id++) {
                engine.dispatch(Transaction.of("0/" + id, catalog.table("note").insert(id, "x".repeat(10_000))))
                        .batches()
                        .forEach(batch -> journal.add(member, batch));
            }
            journal.delete(member);
            assertThat(journal.prepare(() -> false)).isNull();

            for (int attempt = 0; attempt < 2; attempt++) {
                Recording store = new Recording();
                journal.replay(store);
                assertThat(store.calls).containsExactly("removeAll state ", "put state 01", "delete 3");
                assertThat(store.values.get(0)).hasSize(9 << 20);
                assertThat(store.segments.stream()
                                .flatMap(segment -> format.readBatches(segment.payload(), "notes").stream()))
                        .hasSize(600)
                        .allMatch(
                                batch -> batch.changes().get(0).row().get("id").equals((int) batch.sequence()));
                assertThat(store.segments.stream()
                                .mapToLong(segment -> segment.payload().length)
                                .sum())
                        .isEqualTo(member.bytes());
            }
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void definitionKeepsItsStoredForm() {
        Definitions definitions = new Definitions(format);
        Member member = new Member(3, "notes", terms, definitions.stateOf(terms));
        member.editedAfter = 5;
        member.paused = true;
        member.earlier = List.of(7L);
        member.gap = new Fault("GAP", "lost", "0/A");
        Recording store = new Recording();

        definitions.write(member, store);

        assertThat(store.calls).containsExactly("put 8taRsIoqmgwZOahEoEq27YPoB6V9Gxi6nJWNljjS 000000000000000003");
        assertThat(HexFormat.of().formatHex(store.values.get(0)))
                .isEqualTo("01" + text("notes") + bytes(format.write(terms.query()))
                        + text("INSERTED,UPDATED,DELETED,RESET") + "0001" + "ffffffff" + "ffffffff" + "0000"
                        + text("DECLARATION") + text("notes") + "0000000000000000" + "0000000000000003"
                        + "0000000000000000" + "0000000000000005" + "00" + "01" + "00" + "00" + "01"
                        + text("GAP") + text("lost") + text("0/A") + "01" + "0000000000000007");
        Map.Entry<byte[], byte[]> entry = Map.entry(HexFormat.of().parseHex("000000000000000003"), store.values.get(0));
        Member read = definitions.read(member.state, entry);
        assertThat(read)
                .usingRecursiveComparison()
                .ignoringFields("terms.query")
                .isEqualTo(member);
        assertThat(definitions.stateOf(read.terms)).isEqualTo(member.state);

        entry.getValue()[0] = 2;
        assertThatThrownBy(() -> definitions.read(member.state, entry))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("format 2");
    }

    private static String text(String text) {
        return bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    private static String bytes(byte[] bytes) {
        return HexFormat.of().toHexDigits(bytes.length) + HexFormat.of().formatHex(bytes);
    }

    private static final class Recording implements Store.Writer {

        final List<String> calls = new ArrayList<>();
        final List<byte[]> values = new ArrayList<>();
        final List<Segment> segments = new ArrayList<>();

        @Override
        public void append(Segment segment) {
            assertThat(calls).as("what came before a segment").hasSize(2);
            segments.add(segment);
        }

        @Override
        public void delete(long subscription) {
            calls.add("delete " + subscription);
        }

        @Override
        public void put(String state, byte[] key, byte[] value) {
            calls.add("put " + state + " " + HexFormat.of().formatHex(key));
            values.add(value);
        }

        @Override
        public void remove(String state, byte[] key) {
            calls.add("remove " + state + " " + HexFormat.of().formatHex(key));
        }

        @Override
        public void removeAll(String state, byte[] prefix) {
            calls.add("removeAll " + state + " " + HexFormat.of().formatHex(prefix));
        }
    }
}
