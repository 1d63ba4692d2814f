package io.rowcast.internal.dialect.h2;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.ReadRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.common.PlainDialect;
import io.rowcast.internal.dialect.h2.catalog.DdlCatalog;
import io.rowcast.internal.dialect.h2.catalog.DraftTable;
import io.rowcast.internal.dialect.h2.catalog.LiveCatalog;
import io.rowcast.internal.dialect.h2.read.H2Reads;
import io.rowcast.internal.dialect.h2.typing.H2Expressions;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Values;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** H2. Until it is bound to a schema, it has H2's default settings. */
public final class H2Dialect extends PlainDialect {

    private final H2Settings settings;

    /** Where names ignore case, the catalog's spelling of each, by its upper case. */
    private final Map<String, String> spellings = new HashMap<>();

    public H2Dialect() {
        this(H2Settings.DEFAULT);
    }

    H2Dialect(H2Settings settings) {
        super(H2Settings.PRODUCT, DraftTable::isView);
        this.settings = settings;
    }

    @Override
    public Dialect of(DatabaseSchema schema) {
        H2Dialect bound = new H2Dialect(new H2Settings(schema.settings()));
        if (bound.settings.namesIgnoreCase()) {
            for (TableDefinition table : schema.tables().values()) {
                Stream.concat(
                                Stream.of(table.name().schema(), table.name().name()),
                                table.columns().stream().map(ColumnDefinition::name))
                        .forEach(name -> bound.spellings.putIfAbsent(name.toUpperCase(Locale.ROOT), name));
            }
        }
        return bound;
    }

    @Override
    public String name() {
        return "h2";
    }

    @Override
    public boolean serves(String productName) {
        return productName.equals(H2Settings.PRODUCT);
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
        String stored = settings.storedName(written);
        return spellings.isEmpty() ? stored : spellings.getOrDefault(stored.toUpperCase(Locale.ROOT), stored);
    }

    /** A name in quotes is a function of the user's, unless it has the case of a bare one. */
    @Override
    public String functionName(String written) {
        return written.startsWith("\"") || written.startsWith("`") ? written : written.toLowerCase(Locale.ROOT);
    }

    @Override
    public String quote(String stored) {
        return '"' + stored.replace("\"", "\"\"") + '"';
    }

    @Override
    public ReadRules reads() {
        return new H2Reads(this, settings);
    }

    @Override
    public ValueRules values(DatabaseSchema schema) {
        return new H2Values(schema.timeZone());
    }

    @Override
    public ExpressionRules expressions(DatabaseSchema schema) {
        return new H2Expressions(schema);
    }
}
