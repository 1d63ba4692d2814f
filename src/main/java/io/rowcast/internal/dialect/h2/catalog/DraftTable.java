package io.rowcast.internal.dialect.h2.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.type.TypeKind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table or view while a catalog is read. */
public final class DraftTable {

    static final String VIEW = "the query reads a view";
    public static final String ELSEWHERE = "it is a linked table or a materialized view, whose changes fire no trigger";

    /** A trigger gets these as objects of the application's or another library's classes. */
    private static final Set<String> OPAQUE = Set.of("java_object", "geometry", "row");

    final List<ColumnDefinition> columns = new ArrayList<>();
    final List<String> key = new ArrayList<>();
    final Set<String> invisible = new HashSet<>();

    /** {@link #VIEW}, {@link #ELSEWHERE}, or null for an ordinary table. */
    private final @Nullable String kind;

    DraftTable(@Nullable String kind) {
        this.kind = kind;
    }

    public static boolean isView(TableDefinition table) {
        return VIEW.equals(table.inexactReason());
    }

    static DatabaseSchema schema(
            Map<QualifiedName, DraftTable> drafts,
            H2Settings settings,
            Set<String> functions,
            List<String> path,
            ZoneId zone) {
        Map<QualifiedName, TableDefinition> tables = new LinkedHashMap<>();
        drafts.forEach((name, draft) -> tables.put(name, draft.definition(name, settings)));
        return new DatabaseSchema(
                tables,
                Map.of(),
                Map.of(),
                settings.collation(),
                functions,
                Set.of(),
                path,
                zone,
                2,
                settings.values());
    }

    int positionOf(String column) {
        return columns.stream().map(ColumnDefinition::name).toList().indexOf(column);
    }

    private TableDefinition definition(QualifiedName name, H2Settings settings) {
        List<ColumnDefinition> all = columns.stream()
                .map(column -> new ColumnDefinition(
                        column.name(),
                        column.type().kind() == TypeKind.CHAR && settings.imitatesMySql()
                                ? H2Types.bare(column.type())
                                : column.type(),
                        column.nullable() && !key.contains(column.name()),
                        column.generated(),
                        null))
                .toList();
        String reason = kind != null ? kind : settings.obstacle();
        return new TableDefinition(
                name,
                all,
                key.stream().map(this::positionOf).toList(),
                null,
                null,
                ReplicaIdentity.FULL,
                reason != null ? reason : obstacle(name));
    }

    private @Nullable String obstacle(QualifiedName name) {
        for (ColumnDefinition column : columns) {
            String about = "the column " + column.name() + " of " + name;
            if (invisible.contains(column.name())) {
                return about + " is invisible, which the engine does not reproduce";
            }
            if (OPAQUE.contains(column.type().name().replace("[]", ""))) {
                return about + " has the type " + column.type() + ", whose values the engine cannot hold";
            }
            if (key.contains(column.name()) && H2Types.isTooFine(column.type())) {
                return about + " is in the key and has more than 6 fractional digits of a second";
            }
        }
        return null;
    }
}
