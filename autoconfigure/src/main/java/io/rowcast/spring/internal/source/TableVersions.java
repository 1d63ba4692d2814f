package io.rowcast.spring.internal.source;

import io.rowcast.engine.Column;
import io.rowcast.engine.QueryDescription;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.TableVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one start's {@linkplain Capture#tableIdentity identities} say of the watched tables. Immutable. */
public final class TableVersions {

    private final Map<Table, String> identities = new HashMap<>();
    private final Map<Table, TableVersion> versions = new HashMap<>();

    public TableVersions(Capture capture) {
        capture.tables().forEach(table -> identities.put(table, capture.tableIdentity(table)));
        identities.forEach((table, identity) -> versions.put(table, TableVersion.parse(identity)));
    }

    /** For {@link io.rowcast.internal.bridge.Bridge#withVersions}. */
    public String of(Table table, List<Column> columns) {
        TableVersion version = versions.get(table);
        return version == null ? "" : version.of(columns);
    }

    /** For a later start, whose catalog is another. */
    public Earlier asEarlier() {
        Map<String, String> byName = new HashMap<>();
        identities.forEach((table, identity) -> byName.put(table.sqlName(), identity));
        return table -> byName.get(table.sqlName());
    }

    /** Whether all of a table's changes since then are captured. */
    public boolean continues(Table table, Earlier earlier) {
        String then = earlier.identityOf(table);
        TableVersion now = versions.get(table);
        return then != null
                && now != null
                && (then.equals(identities.get(table))
                        || TableVersion.parse(then).origin().equals(now.origin()));
    }

    /** What DDL has done since then to the rows and columns that a query reads; null if nothing. */
    public @Nullable String changeSince(Earlier earlier, QueryDescription query) {
        for (Table table : query.tables()) {
            String then = earlier.identityOf(table);
            TableVersion now = versions.get(table);
            if (then != null && now != null && !then.equals(identities.get(table))) {
                List<Column> read = query.columnsRead().stream()
                        .filter(table.columns()::contains)
                        .toList();
                String change = now.changeSince(TableVersion.parse(then), table, read);
                if (change != null) {
                    return change;
                }
            }
        }
        return null;
    }

    /** The identities of an earlier start. */
    public interface Earlier {

        /** Null if the table was not watched. */
        @Nullable
        String identityOf(Table table);
    }
}
