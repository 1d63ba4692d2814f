package io.rowcast.benchmarks.retain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** A shop's tables in PostgreSQL: the source of the engine's rows, the baseline and the oracle. */
final class ShopDatabase implements AutoCloseable {

    private final Connection connection;

    ShopDatabase(String url) throws SQLException {
        connection = DriverManager.getConnection(url);
    }

    /** With primary keys, an indexed foreign key and statistics. */
    void create(Shop shop) throws SQLException, IOException {
        execute(Shop.TABLES);
        copy(shop);
        execute(Shop.KEYS + """
                alter table orders add foreign key (customer_id) references customers;
                create index on orders (customer_id)""");
        execute("vacuum analyze");
    }

    /** Takes the net of any number of changes, far sooner than their statements would. The indexes go. */
    void catchUpWith(Shop shop) throws SQLException, IOException {
        execute("drop table orders, customers; " + Shop.TABLES.replace("create table", "create unlogged table"));
        copy(shop);
        execute("analyze orders, customers");
    }

    void apply(Write write) throws SQLException {
        List<Object> row = Objects.requireNonNull(write.after() == null ? write.before() : write.after());
        String values = "(" + String.join(", ", Collections.nCopies(row.size(), "?")) + ")";
        String columns = write.table().equals(Shop.ORDERS)
                ? "(id, customer_id, tenant_id, status, amount, due)"
                : "(id, name, town)";
        String sql = write.after() == null
                ? "delete from " + write.table() + " where " + columns + " = " + values
                : write.before() == null
                        ? "insert into " + write.table() + " values " + values
                        : "update " + write.table() + " set " + columns + " = " + values + " where id = " + row.get(0);
        try (PreparedStatement statement = prepare(sql)) {
            for (int i = 0; i < row.size(); i++) {
                statement.setObject(i + 1, row.get(i));
            }
            if (statement.executeUpdate() != 1) {
                throw new IllegalStateException("The database lacks the row of " + write);
            }
        }
    }

    PreparedStatement prepare(String sql) throws SQLException {
        return connection.prepareStatement(sql);
    }

    RowSet answer(String sql) throws SQLException {
        RowSet rows = new RowSet();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            Object[] cells = new Object[result.getMetaData().getColumnCount()];
            while (result.next()) {
                for (int i = 0; i < cells.length; i++) {
                    cells[i] = result.getObject(i + 1);
                }
                rows.add(cells.length, i -> cells[i]);
            }
        }
        return rows;
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void copy(Shop shop) throws SQLException, IOException {
        for (String table : List.of(Shop.CUSTOMERS, Shop.ORDERS)) {
            try (Writer out = new BufferedWriter(new OutputStreamWriter(
                    new PGCopyOutputStream(connection.unwrap(PGConnection.class), "copy " + table + " from stdin"),
                    UTF_8))) {
                for (Iterator<List<Object>> rows = shop.rows(table).iterator(); rows.hasNext(); ) {
                    List<Object> row = rows.next();
                    for (int i = 0; i < row.size(); i++) {
                        out.append(row.get(i).toString()).append(i + 1 < row.size() ? '\t' : '\n');
                    }
                }
            }
        }
    }
}
