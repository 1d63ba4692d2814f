package io.rowcast.internal.dialect.common;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.PolicyRules;
import java.sql.Connection;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The dialect of a database that has no row security. */
public abstract class PlainDialect implements Dialect {

    private final String product;
    private final Predicate<TableDefinition> isView;

    /** The product is the database's name, for messages. */
    protected PlainDialect(String product, Predicate<TableDefinition> isView) {
        this.product = product;
        this.isView = isView;
    }

    @Override
    public final AccessModel readAccess(Connection connection, DatabaseSchema schema) {
        return readAccessDdl("", schema);
    }

    @Override
    public final AccessModel readAccessDdl(String ddl, DatabaseSchema schema) {
        return new NoRowSecurity(
                product,
                schema.tables().values().stream()
                        .filter(isView)
                        .map(TableDefinition::name)
                        .collect(Collectors.toSet()));
    }

    @Override
    public final PolicyRules policies() {
        return new NoRowSecurity(product);
    }
}
