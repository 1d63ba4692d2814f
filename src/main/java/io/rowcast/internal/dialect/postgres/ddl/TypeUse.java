package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.dialect.postgres.catalog.BuiltInTypes;
import io.rowcast.internal.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column or domain while DDL is being read.
 *
 * @param fixed the type, unless DDL created it
 * @param created the type if DDL created it, which later statements may change
 * @param collation what COLLATE named, if it was written
 */
record TypeUse(
        SqlType fixed,
        @Nullable DraftType created,
        boolean array,
        @Nullable DraftCollation collation) {

    TypeUse collate(DraftCollation newCollation) {
        return new TypeUse(fixed, created, array, newCollation);
    }

    SqlType build() {
        SqlType element = created == null ? fixed : created.build();
        SqlType type = array ? BuiltInTypes.arrayOf(element) : element;
        return collation == null ? type : BuiltInTypes.collated(type, collation.build());
    }

    boolean dependsOn(Draft other) {
        return other.equals(collation) || (created != null && created.dependsOn(other));
    }
}
