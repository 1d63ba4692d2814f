package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be selected from, and why a query on it cannot be followed from the log. */
public enum RelationKind {
    TABLE(null),
    UNLOGGED("is unlogged, so its changes are not in the log"),
    FOREIGN("is a foreign table, whose changes are not in this database's log"),
    VIEW("is a view"),
    MATERIALIZED_VIEW("is a materialized view");

    private final @Nullable String obstacle;

    RelationKind(@Nullable String obstacle) {
        this.obstacle = obstacle;
    }

    /** Whether a catalog's table is a view, materialized or not. */
    public static boolean isView(TableDefinition table) {
        return Stream.of(VIEW, MATERIALIZED_VIEW)
                .anyMatch(
                        kind -> Objects.equals(kind.inexactReason(table.name(), false, false), table.inexactReason()));
    }

    public boolean isView() {
        return this == VIEW || this == MATERIALIZED_VIEW;
    }

    /**
     * The reason for {@link TableDefinition#inexactReason}.
     *
     * @param inherited whether other tables inherit from it, other than as partitions
     * @param silentPartition whether a partition at any depth is unlogged or foreign
     */
    @Nullable
    public String inexactReason(QualifiedName name, boolean inherited, boolean silentPartition) {
        if (obstacle != null) {
            return name + " " + obstacle;
        }
        if (inherited) {
            return name + " also holds the rows of the tables that inherit from it";
        }
        return silentPartition
                ? name + " has an unlogged or foreign partition, whose changes are not in the log"
                : null;
    }
}
