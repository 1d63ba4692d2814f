package io.rowcast.spring.internal.source.debezium.binlog;

import io.debezium.config.Configuration;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.relational.history.HistoryRecordComparator;
import io.debezium.relational.history.SchemaHistory;
import io.debezium.relational.history.SchemaHistoryListener;
import io.debezium.relational.history.TableChanges;
import io.debezium.text.MultipleParsingExceptions;
import io.debezium.text.ParsingException;
import io.rowcast.spring.internal.source.binlog.History;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Gives Debezium the tables as they were where it starts. Later DDL reaches the {@link History} among the records. */
public final class GivenSchema implements SchemaHistory {

    static final String RUN_ID = CONFIGURATION_FIELD_PREFIX_STRING + BinlogEngine.RUN_ID;

    private static final Log LOG = LogFactory.getLog(GivenSchema.class);

    private List<History.Entry> statements = List.of();

    @Override
    public void configure(
            Configuration config,
            HistoryRecordComparator comparator,
            SchemaHistoryListener listener,
            boolean catalogFirst) {
        statements = BinlogEngine.withId(config.getString(RUN_ID)).target().schema();
    }

    @Override
    @SuppressWarnings("deprecation") // The interface has no other that it leaves to be implemented.
    public void recover(Map<Map<String, ?>, Map<String, ?>> offsets, Tables tables, DdlParser parser) {
        for (History.Entry statement : statements) {
            try {
                parser.setCurrentDatabase(statement.database());
                parser.parse(statement.sql(), tables);
            } catch (ParsingException | MultipleParsingExceptions e) {
                LOG.debug(
                        "Debezium cannot parse a definition. If its table is watched, capture fails with its first row",
                        e);
            }
        }
    }

    @Override
    public void record(Map<String, ?> source, Map<String, ?> position, String database, String ddl) {}

    @Override
    public void record(
            Map<String, ?> source,
            Map<String, ?> position,
            String database,
            String schema,
            String ddl,
            TableChanges changes,
            Instant time) {}

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public boolean storageExists() {
        return true;
    }

    @Override
    public void initializeStorage() {}

    @Override
    public void start() {}

    @Override
    public void stop() {}
}
