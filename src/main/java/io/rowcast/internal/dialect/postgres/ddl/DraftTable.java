package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.dialect.postgres.catalog.RelationKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table or view while DDL is being read. A view has no columns here. */
public final class DraftTable extends Draft {

    final List<DraftColumn> columns = new ArrayList<>();
    final List<DraftTable> parents = new ArrayList<>();
    final List<DraftTable> children = new ArrayList<>();

    /** Unique indexes on plain columns, which can become the primary key. */
    final Map<String, List<DraftColumn>> uniqueIndexes = new HashMap<>();

    RelationKind kind;
    boolean partitioned;
    ReplicaIdentity identity = ReplicaIdentity.PRIMARY_KEY;

    private @Nullable Key key;

    DraftTable(QualifiedName name, RelationKind kind) {
        super(name);
        this.kind = kind;
    }

    public QualifiedName name() {
        return name;
    }

    public List<DraftColumn> columns() {
        return List.copyOf(columns);
    }

    /** Whether it is a view, materialized or not. */
    public boolean isView() {
        return kind.isView();
    }

    public Optional<DraftColumn> findColumn(String column) {
        return columns.stream().filter(each -> each.name.equals(column)).findFirst();
    }

    DraftColumn column(String column, DdlCursor source) {
        return findColumn(column).orElseThrow(() -> source.error(name + " has no column '" + column + "'"));
    }

    /** Itself, then its partitions or inheritors at every depth. */
    List<DraftTable> family() {
        Set<DraftTable> seen = new HashSet<>(List.of(this));
        List<DraftTable> family = new ArrayList<>(List.of(this));
        for (int i = 0; i < family.size(); i++) {
            family.get(i).children.stream().filter(seen::add).forEach(family::add);
        }
        return family;
    }

    /** Adds a column or, as inheritance does, merges it with the one of the same name. */
    void merge(DraftColumn added) {
        DraftColumn present = findColumn(added.name).orElse(null);
        if (present == null) {
            columns.add(added);
            return;
        }
        present.notNull |= added.notNull;
        present.local |= added.local;
        if (added.generation != null) {
            present.generation = added.generation;
        }
    }

    void dropColumn(DraftColumn column, boolean only) {
        columns.remove(column);
        if (key != null && key.columns().contains(column)) {
            key = null;
        }
        for (DraftTable child : children) {
            child.findColumn(column.name).ifPresent(inherited -> {
                inherited.local |= only;
                if (!inherited.local && !child.inherits(column.name)) {
                    child.dropColumn(inherited, false);
                }
            });
        }
    }

    void attachTo(DraftTable parent, DdlCursor source) {
        if (family().contains(parent)) {
            throw source.error(name + " cannot inherit from itself");
        }
        parents.add(parent);
        parent.children.add(this);
        if (parent.partitioned) {
            columns.forEach(column -> column.local = false);
        }
    }

    void detachFrom(DraftTable parent) {
        parents.remove(parent);
        parent.children.remove(this);
        columns.forEach(column -> column.local |= !inherits(column.name));
    }

    /** Sets the primary key, and that of each partition that has none unless {@code only}. */
    void addKey(@Nullable String constraint, List<String> names, boolean deferrable, boolean only, DdlCursor source) {
        if (key != null) {
            throw source.error(name + " has two primary keys");
        }
        for (DraftTable member : only ? List.of(this) : family()) {
            List<DraftColumn> keyColumns =
                    names.stream().map(each -> member.column(each, source)).toList();
            keyColumns.forEach(column -> column.notNull = true);
            boolean self = member.equals(this);
            if (self || (partitioned && member.key == null)) {
                String keyName =
                        self && constraint != null ? constraint : PostgresNames.derived(member.name.name(), "_pkey");
                member.key = new Key(keyName, keyColumns, deferrable);
            }
        }
    }

    /** Takes the other table's primary key, if it has one and this has none. */
    void copyKey(DraftTable other, DdlCursor source) {
        Key theirs = other.key;
        if (theirs != null && key == null) {
            List<String> names =
                    theirs.columns().stream().map(column -> column.name).toList();
            addKey(null, names, theirs.deferrable(), false, source);
        }
    }

    void dropConstraint(String constraint) {
        if (key != null && key.name().equals(constraint)) {
            (partitioned ? family() : List.of(this)).forEach(member -> member.key = null);
        }
        for (DraftColumn column : columns) {
            if (constraint.equals(column.notNullName)
                    || constraint.equals(name.name() + "_" + column.name + "_not_null")) {
                family().forEach(member -> member.findColumn(column.name).ifPresent(each -> each.notNull = false));
            }
        }
    }

    /** Renames a constraint or an index. A key and its index share one name. */
    void renameConstraint(String from, String to) {
        if (key != null && key.name().equals(from)) {
            key = new Key(to, key.columns(), key.deferrable());
        }
        List<DraftColumn> indexed = uniqueIndexes.remove(from);
        if (indexed != null) {
            uniqueIndexes.put(to, indexed);
        }
        columns.stream().filter(column -> from.equals(column.notNullName)).forEach(column -> column.notNullName = to);
    }

    TableDefinition build() {
        DraftTable root = this;
        while (!root.parents.isEmpty() && root.parents.get(0).partitioned) {
            root = root.parents.get(0);
        }
        boolean silentPartition = partitioned
                && family().stream().anyMatch(member -> !member.partitioned && member.kind != RelationKind.TABLE);
        return new TableDefinition(
                name,
                columns.stream().map(DraftColumn::build).toList(),
                // Under a deferrable key two rows can share a value for a while, so it does not identify a row change.
                key == null || key.deferrable()
                        ? List.of()
                        : key.columns().stream().map(columns::indexOf).toList(),
                root.equals(this) ? null : root.name,
                root.equals(this) ? null : parents.get(0).name,
                identity,
                kind.inexactReason(name, !partitioned && !children.isEmpty(), silentPartition));
    }

    private boolean inherits(String column) {
        return parents.stream().anyMatch(parent -> parent.findColumn(column).isPresent());
    }

    private record Key(String name, List<DraftColumn> columns, boolean deferrable) {}
}
