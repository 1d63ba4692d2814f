package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.QualifiedName;

/** A table, type or collation while DDL is being read. Others refer to it by identity, so they follow a renaming. */
abstract class Draft {

    QualifiedName name;

    /** Whether it comes from a catalog, and no statement has created it. One that does takes its place. */
    boolean given;

    Draft(QualifiedName name) {
        this.name = name;
    }
}
