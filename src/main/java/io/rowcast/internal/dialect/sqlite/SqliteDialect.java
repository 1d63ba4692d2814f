package io.rowcast.internal.dialect.sqlite;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.PolicyRules;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.common.NoRowSecurity;
import io.rowcast.internal.dialect.common.ResultNames;
import io.rowcast.internal.dialect.sqlite.catalog.DdlCatalog;
import io.rowcast.internal.dialect.sqlite.catalog.LiveCatalog;
import io.rowcast.internal.dialect.sqlite.read.SqliteReads;
import io.rowcast.internal.dialect.sqlite.typing.SqliteExpressions;
import io.rowcast.internal.dialect.sqlite.typing.SqliteTokens;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.syntax.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/** SQLite 3.39 and later. */
public final class SqliteDialect implements Dialect {

    private static final String PRODUCT = "SQLite";

    @Override
    public String name() {
        return "sqlite";
    }

    @Override
    public boolean serves(String productName) {
        return productName.equals(PRODUCT);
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
    public AccessModel readAccess(Connection connection, DatabaseSchema schema) {
        return readAccessDdl("", schema);
    }

    @Override
    public AccessModel readAccessDdl(String ddl, DatabaseSchema schema) {
        return new NoRowSecurity(
                PRODUCT,
                schema.tables().values().stream()
                        .filter(DdlCatalog::isView)
                        .map(TableDefinition::name)
                        .collect(Collectors.toSet()));
    }

    @Override
    public String storedName(String written) {
        return SqliteTokens.storedName(written);
    }

    @Override
    public String quote(String stored) {
        return SqliteTokens.quoted(stored);
    }

    @Override
    public List<String> resultNames(DatabaseSchema schema, String sql, List<Token> statement, List<String> stored) {
        return new ResultNames(this, schema, SqliteTokens.GRAMMAR, false).of(sql, statement, stored);
    }

    @Override
    public ReadRules reads() {
        return new SqliteReads(this);
    }

    @Override
    public ValueRules values(DatabaseSchema schema) {
        return new SqliteValues(schema);
    }

    @Override
    public ExpressionRules expressions(DatabaseSchema schema) {
        return new SqliteExpressions(schema);
    }

    @Override
    public PolicyRules policies() {
        return new NoRowSecurity(PRODUCT);
    }
}
