package io.rowcast.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Column;
import io.rowcast.engine.RowImages;
import io.rowcast.engine.Table;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables built from what Maxwell and Debezium really wrote equal the server's after each transaction. */
class MySqlFormatsTest {

    private static final String JSON = "kinds.doc";
    private static final String POINT = "kinds.place";

    @ParameterizedTest
    @EnumSource
    void maxwell(Product product) throws SQLException {
        Replica replica = replay(
                product,
                ChangeParser::maxwell,
                "maxwell-" + product.name().toLowerCase(Locale.ROOT),
                ParserSettings.defaults());

        // It sends the zero date, and a time of day.
        assertThat(replica.wrong).containsExactly("odd.half_day", "odd.span");
        assertThat(replica.missing)
                .containsExactlyInAnyOrderElementsOf(
                        product == Product.MYSQL
                                ? List.of(POINT, JSON)
                                : List.of(POINT, "kinds.dt3", "kinds.dt6", "kinds.t6", "kinds.ts"));
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, mysql",
        "MYSQL, mysql-schema",
        "MYSQL, mysql-strings",
        "MYSQL, mysql-strings-schema",
        "MARIADB, mariadb",
        "MARIADB, mariadb-schema"
    })
    void debezium(Product product, String file) throws SQLException {
        ParserSettings settings = file.contains("strings")
                ? ParserSettings.defaults().withOption("binary.handling.mode", "hex")
                : ParserSettings.defaults();
        Replica replica = replay(product, ChangeParser::debezium, "debezium-" + file, settings);

        // Debezium sends NULL for each.
        assertThat(replica.wrong).containsExactly("odd.half_day", "odd.zero_day", "odd.zero_dt", "odd.zero_ts");
        assertThat(replica.missing).containsExactly(POINT, "odd.span");
    }

    private static Replica replay(
            Product product,
            BiFunction<Catalog, ParserSettings, ChangeParser> format,
            String file,
            ParserSettings settings)
            throws SQLException {
        assumeTrue(product.isExpected(), product + " is not installed");
        ThrowawayMySql server = ThrowawayMySql.shared(product);
        String database = server.createDatabase();
        server.execute(database, MySqlWorkload.SCHEMA);
        Catalog catalog = MySqlWorkload.catalog(product);
        Parsed parsed = new Parsed(catalog).read(format.apply(catalog, settings), MySqlWorkload.captured(file));
        Iterator<List<RowImages>> transactions = parsed.transactions.stream()
                .filter(changes -> !changes.isEmpty())
                .iterator();
        Replica replica = new Replica();
        try (Connection connection = server.connect(database)) {
            for (String transaction : MySqlWorkload.TRANSACTIONS) {
                MySqlWorkload.run(server, database, transaction);
                transactions.next().forEach(replica::apply);
                for (Table table : catalog.tables()) {
                    replica.compare(table, rowsOf(table, connection));
                }
            }
        }
        List<RowImages> rest = new ArrayList<>();
        transactions.forEachRemaining(rest::addAll);
        assertThat(rest)
                .map(RowImages::toString)
                .isEqualTo(file.startsWith("debezium") ? List.of("bag null -> null") : List.of());
        assertThat(parsed.commits)
                .allMatch(commit -> commit.position().startsWith("1/") && !commit.exact() && commit.time() != null);
        return replica;
    }

    /** The server's own text of each cell, but for the forms in which the engine prints bytes, bits and floats. */
    private static List<List<@Nullable String>> rowsOf(Table table, Connection connection) throws SQLException {
        String cells = table.columns().stream()
                .map(column -> column.javaType() == byte[].class
                                || column.type().equals("point")
                        ? "concat('0x', hex(%s))".formatted(column.name())
                        : (column.type().equals("bit")
                                        ? "concat(%s + 0)"
                                        : column.type().equals("float") ? "concat(round(%s, 7) + 0e0)" : "concat(%s)")
                                .formatted(column.name()))
                .collect(Collectors.joining(", "));
        List<List<@Nullable String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(
                        "select " + cells + " from " + table.sqlName().replace("`default`.", ""))) {
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (Column column : table.columns()) {
                    String text = result.getString(row.size() + 1);
                    row.add(
                            text != null && column.type().equals("float")
                                    ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                                    : text);
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
