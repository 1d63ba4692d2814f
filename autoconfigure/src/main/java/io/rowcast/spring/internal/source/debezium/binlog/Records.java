package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.relational.TableId;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.binlog.Beats;
import io.rowcast.spring.internal.source.binlog.BinlogStream;
import io.rowcast.spring.internal.source.binlog.History;
import io.rowcast.spring.internal.source.binlog.LogFiles;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Tells a reader what Debezium's records say. One thread. */
final class Records {

    private final BinlogStream.Target target;
    private final BinlogStream.Reader reader;

    /** By the names in the log. Debezium sends only the listed tables, in any case. */
    private final Map<List<String>, Optional<RowDecoder>> decoders = new HashMap<>();

    Records(BinlogStream.Target target, BinlogStream.Reader reader) {
        this.target = target;
        this.reader = reader;
    }

    void take(SourceRecord record) throws InterruptedException {
        try {
            if (!(record.value() instanceof Struct value)) {
                reader.other();
            } else if (value.schema().field("op") != null) {
                row(record, value);
            } else if (value.schema().field("ddl") != null) {
                ddl(value);
            } else if (value.schema().field("status") != null && "END".equals(value.get("status"))) {
                reader.commit(transactionOf(record));
            } else {
                reader.other();
            }
        } catch (RuntimeException e) {
            // At once, and not by way of the engine's next poll.
            reader.fail(e);
        }
    }

    private void row(SourceRecord record, Struct value) throws InterruptedException {
        Struct source = value.getStruct("source");
        String name = source.getString("table");
        RowDecoder decoder = decoders.computeIfAbsent(
                        List.of(source.getString("db"), name),
                        names -> watched(names.get(0), names.get(1)).map(RowDecoder::new))
                .orElse(null);
        if (decoder == null) {
            if (name.equals(Beats.TABLE)) {
                reader.beat(transactionOf(record));
            }
        } else if (value.getString("op").equals("t")) {
            reader.change(statementOf(source), decoder.table.truncate());
            reader.commit(statementOf(source));
        } else {
            long position = transactionOf(record);
            for (RowChange change : decoder.changes(value.getStruct("before"), value.getStruct("after"))) {
                reader.change(position, change);
            }
        }
    }

    private void ddl(Struct value) {
        Set<Table> tables = new HashSet<>();
        List<Struct> changes = value.getArray("tableChanges");
        for (Struct change : Objects.requireNonNullElse(changes, List.<Struct>of())) {
            // A renamed table has two ids. Its statement is judged by its text.
            TableId id = TableId.parse(change.getString("id"));
            if (id != null && id.catalog() != null) {
                watched(id.catalog(), id.table()).ifPresent(tables::add);
            }
        }
        String database = Objects.requireNonNullElse(value.getString("databaseName"), "");
        reader.ddl(new History.Entry(statementOf(value.getStruct("source")), database, value.getString("ddl")), tables);
    }

    /** The catalog has a name in lower case, unless another differs from it only in case. */
    private Optional<Table> watched(String database, String name) {
        return Stream.of(database, database.toLowerCase(Locale.ROOT))
                .flatMap(schema -> Stream.of(name, name.toLowerCase(Locale.ROOT))
                        .flatMap(table -> target.catalog().findTable(schema, table).stream()))
                .findFirst()
                .filter(target.tables()::contains);
    }

    /** The offset is where Debezium would start again, which is where the transaction does. */
    private static long transactionOf(SourceRecord record) {
        Map<String, ?> offset = record.sourceOffset();
        return after(Objects.requireNonNull(offset.get("file")), Objects.requireNonNull(offset.get("pos")));
    }

    private static long statementOf(Struct source) {
        return after(source.get("file"), source.get("pos"));
    }

    private static long after(Object file, Object offset) {
        return LogFiles.position((String) file, (Long) offset) + 1;
    }
}
