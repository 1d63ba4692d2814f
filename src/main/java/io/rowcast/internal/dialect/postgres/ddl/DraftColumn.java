package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.dialect.postgres.catalog.BuiltInTypes;
import org.jspecify.annotations.Nullable;

/** A column while DDL is being read. */
public final class DraftColumn {

    String name;
    TypeUse type;
    boolean notNull;

    /** The name that DDL gave its NOT NULL constraint. */
    @Nullable
    String notNullName;

    /** Null unless it is generated. */
    @Nullable
    Generation generation;

    /** Whether its table declares it, so that it outlives a parent's column of the same name. */
    boolean local = true;

    DraftColumn(String name, TypeUse type) {
        this.name = name;
        this.type = type;
    }

    public String name() {
        return name;
    }

    DraftColumn copy(boolean newLocal) {
        DraftColumn copy = new DraftColumn(name, type);
        copy.notNull = notNull;
        copy.notNullName = notNullName;
        copy.generation = generation;
        copy.local = newLocal;
        return copy;
    }

    boolean isGeneratedFrom(String other) {
        return generation != null && generation.mentions(other);
    }

    ColumnDefinition build() {
        return new ColumnDefinition(
                name,
                BuiltInTypes.ofColumn(type.build()),
                !notNull,
                generation != null,
                generation == null || BuiltInTypes.dropsFields(type.build()) ? null : generation.sql());
    }
}
