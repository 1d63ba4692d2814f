package io.rowcast.internal.dialect.sqlite;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.common.PlainDialect;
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

/** SQLite 3.39 and later. */
public final class SqliteDialect extends PlainDialect {

    private static final String PRODUCT = "SQLite";

    public SqliteDialect() {
        super(PRODUCT, DdlCatalog::isView);
    }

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
}
