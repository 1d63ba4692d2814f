package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.catalog.QualifiedName;

/** A table, type or collation while DDL is being read. Others refer to it by identity, so they follow a renaming. */
abstract class Draft {

    QualifiedName name;

    Draft(QualifiedName name) {
        this.name = name;
    }
}
