package io.rowcast.internal.dialect.postgres;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.PolicyRules;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.postgres.access.DdlAccess;
import io.rowcast.internal.dialect.postgres.access.LiveAccess;
import io.rowcast.internal.dialect.postgres.catalog.LiveCatalog;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.dialect.postgres.ddl.DdlCatalog;
import io.rowcast.internal.dialect.postgres.read.PostgresReads;
import io.rowcast.internal.dialect.postgres.typing.PostgresExpressions;
import io.rowcast.internal.dialect.postgres.typing.PostgresPolicies;
import io.rowcast.internal.dialect.postgres.value.PostgresValues;
import java.sql.Connection;
import java.sql.SQLException;

/** PostgreSQL 14 and later. */
public final class PostgresDialect implements Dialect {

    @Override
    public String name() {
        return "postgresql";
    }

    @Override
    public boolean serves(String productName) {
        return productName.equals("PostgreSQL");
    }

    @Override
    public DatabaseSchema readDdl(String ddl) {
        return DdlCatalog.read(ddl);
    }

    @Override
    public DatabaseSchema read(Connection connection) throws SQLException {
        return LiveCatalog.read(connection);
    }

    @Override
    public AccessModel readAccess(Connection connection, DatabaseSchema schema) throws SQLException {
        return LiveAccess.read(connection, schema);
    }

    @Override
    public AccessModel readAccessDdl(String ddl, DatabaseSchema schema) {
        return DdlAccess.read(ddl, schema);
    }

    @Override
    public String storedName(String written) {
        return PostgresNames.stored(written);
    }

    @Override
    public String quote(String stored) {
        return PostgresNames.quoted(stored);
    }

    @Override
    public ReadRules reads() {
        return new PostgresReads();
    }

    @Override
    public ValueRules values(DatabaseSchema schema) {
        return new PostgresValues(schema);
    }

    @Override
    public ExpressionRules expressions(DatabaseSchema schema) {
        return new PostgresExpressions(schema);
    }

    @Override
    public PolicyRules policies() {
        return new PostgresPolicies();
    }
}
