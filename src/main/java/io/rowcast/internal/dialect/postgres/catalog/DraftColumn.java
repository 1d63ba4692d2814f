package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column while DDL is being read. */
final class DraftColumn {

    String name;
    TypeUse type;
    boolean notNull;

    /** The name that DDL gave its NOT NULL constraint. */
    @Nullable
    String notNullName;

    /** The names in its generation expression; null unless it is generated. */
    @Nullable
    Set<String> generatedFrom;

    /** Whether its table declares it, so that it outlives a parent's column of the same name. */
    boolean local = true;

    DraftColumn(String name, TypeUse type) {
        this.name = name;
        this.type = type;
    }

    DraftColumn copy(boolean newLocal) {
        DraftColumn copy = new DraftColumn(name, type);
        copy.notNull = notNull;
        copy.notNullName = notNullName;
        copy.generatedFrom = generatedFrom == null ? null : new HashSet<>(generatedFrom);
        copy.local = newLocal;
        return copy;
    }

    boolean isGeneratedFrom(String other) {
        return generatedFrom != null && generatedFrom.contains(other);
    }

    ColumnDefinition build() {
        return new ColumnDefinition(name, BuiltInTypes.ofColumn(type.build()), !notNull, generatedFrom != null);
    }
}
