package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.type.Collation;
import org.jspecify.annotations.Nullable;

/** A collation that DDL creates or names. */
final class DraftCollation extends Draft {

    private final @Nullable Collation rules;

    /** Null rules are the database's default. */
    DraftCollation(QualifiedName name, @Nullable Collation rules) {
        super(name);
        this.rules = rules;
    }

    @Nullable
    Collation build() {
        return rules == null
                ? null
                : new Collation(name.name(), rules.deterministic(), rules.codePointOrder(), rules.caseRules());
    }
}
