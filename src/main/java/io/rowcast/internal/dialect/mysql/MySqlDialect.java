package io.rowcast.internal.dialect.mysql;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.common.PlainDialect;
import io.rowcast.internal.dialect.common.ResultNames;
import io.rowcast.internal.dialect.mysql.catalog.DdlCatalog;
import io.rowcast.internal.dialect.mysql.catalog.LiveCatalog;
import io.rowcast.internal.dialect.mysql.read.MySqlReads;
import io.rowcast.internal.dialect.mysql.typing.MySqlExpressions;
import io.rowcast.internal.dialect.mysql.typing.MySqlSyntax;
import io.rowcast.internal.dialect.mysql.value.MySqlValues;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.syntax.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** MySQL 8 and MariaDB 10.6, and later. A schema knows which of them it is from. */
public final class MySqlDialect extends PlainDialect {

    private final Names names;
    private final ZoneId zone;

    public MySqlDialect() {
        this("MySQL", Names.NONE, ZoneOffset.UTC);
    }

    private MySqlDialect(String product, Names names, ZoneId zone) {
        super(product, DdlCatalog::isView);
        this.zone = zone;
        this.names = names;
    }

    @Override
    public String name() {
        return "mysql";
    }

    @Override
    public boolean serves(String productName) {
        return productName.equals("MySQL") || productName.equals("MariaDB");
    }

    @Override
    public Dialect of(DatabaseSchema schema) {
        return new MySqlDialect(Server.of(schema).product(), Names.of(schema), schema.timeZone());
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
        return names.stored(Names.unquoted(written));
    }

    @Override
    public String functionName(String written) {
        return Names.lower(Names.unquoted(written));
    }

    @Override
    public String quote(String stored) {
        return names.quoted(stored);
    }

    @Override
    public List<String> resultNames(DatabaseSchema schema, String sql, List<Token> statement, List<String> stored) {
        return new ResultNames(
                        this, schema, MySqlSyntax.grammar(Server.of(schema).has("ANSI_QUOTES")), true)
                .of(sql, statement, stored);
    }

    @Override
    public ReadRules reads() {
        return new MySqlReads(this, names, zone);
    }

    @Override
    public ValueRules values(DatabaseSchema schema) {
        return new MySqlValues(schema);
    }

    @Override
    public ExpressionRules expressions(DatabaseSchema schema) {
        return new MySqlExpressions(schema);
    }
}
