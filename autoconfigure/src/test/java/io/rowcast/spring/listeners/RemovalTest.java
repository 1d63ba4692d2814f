package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.throwaway.mysql.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The manual's queries take out one source and spare another, and then leave the database as it was. */
class RemovalTest {

    private static final String ITEM = "create table item (id int primary key, name varchar(20))";
    private static final String ITEMS = sql("items", "select id from item");

    @Test
    void fromPostgres() throws IOException {
        try (Deployment shop = new Deployment()) {
            String first = shop.database.name();
            String second = first + "_2";
            shop.database.execute(
                    ITEM,
                    "create table \"Sale\" (id int primary key) partition by hash (id)",
                    "create table sale_all partition of \"Sale\" for values with (modulus 1, remainder 0)");
            String catalog = """
                    select relname || relreplident::text from pg_class where oid >= 16384
                    union select nspname from pg_namespace union select pubname from pg_publication
                    union select slot_name from pg_replication_slots where database = current_database() order by 1""";
            List<String> before = shop.database.query(catalog);
            Site site = new Site("PostgreSQL", shop.database::query, shop.database::execute);
            shop.start(sql("sales", "select id from \"Sale\""), ITEMS);
            assertThatThrownBy(() -> site.remove(first, true)).hasStackTraceContaining("is active");
            shop.start(ITEMS, "rowcast.source.name=" + second);
            shop.stop();

            site.remove(first, false);

            assertThat(shop.database.slot("slot_name")).isEmpty();
            assertThat(shop.database.query("select source from rowcast_store.rowcast_shard group by 1"))
                    .containsExactly(second);
            shop.database.execute("insert into item values (1, 'pen')", "delete from item");
            shop.start(ITEMS, "rowcast.source.name=" + second);
            shop.write();
            assertThat(shop.history("items")).containsExactly("INSERTED 1", "DELETED 1");
            shop.stop();

            site.remove(second, true);

            assertThat(shop.database.query(catalog)).isEqualTo(before);
        }
    }

    @ParameterizedTest
    @EnumSource
    void fromAnEmbeddedDatabase(TriggerSite.Product product, @TempDir Path folder) throws IOException, SQLException {
        try (TriggerSite site = new TriggerSite(product, folder, ITEM)) {
            if (product == TriggerSite.Product.H2) {
                removeBoth(site, "H2", "\"rowcast_store\".rowcast_shard", """
                        select table_name from information_schema.tables union select trigger_name from information_schema.triggers
                        union select schema_name from information_schema.schemata order by 1""");
            } else {
                removeBoth(site, "SQLite", "rowcast_shard", "select name from sqlite_master order by 1");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void fromAServerWithABinaryLog(Product product) throws IOException, SQLException {
        try (BinlogSite site = new BinlogSite(product, ITEM)) {
            removeBoth(site, "MySQL and MariaDB", "rowcast_shard", "show tables");
        }
    }

    /** One name starts with the other, and with Rowcast's prefix, as a default name does. */
    private static void removeBoth(DatabaseSite database, String heading, String shards, String catalog)
            throws IOException {
        Site site = new Site(heading, query -> database.jdbc().queryForList(query, String.class), database::execute);
        List<String> before = site.query().apply(catalog);
        database.start(ITEMS, "rowcast.source.name=rowcast_shop_2");
        database.stop();
        List<String> withOne = site.query().apply(catalog);
        database.start(ITEMS, "rowcast.source.name=rowcast_shop");
        database.stop();

        site.remove("rowcast_shop", false);

        assertThat(site.query().apply(catalog)).isEqualTo(withOne).isNotEqualTo(before);
        assertThat(site.query().apply("select distinct source from " + shards)).containsExactly("rowcast_shop_2");

        site.remove("rowcast_shop_2", true);

        assertThat(site.query().apply(catalog)).isEqualTo(before);
        database.execute("insert into item values (1, 'pen')");
    }

    private record Site(String heading, Function<String, List<String>> query, Consumer<String> execute) {

        void remove(String source, boolean isLast) throws IOException {
            String manual = Files.readString(Path.of("../docs/operations.md"));
            String opening = "```sql\n";
            int start = manual.indexOf(opening, manual.indexOf("### " + heading + "\n")) + opening.length();
            String documented = manual.substring(start, manual.indexOf("```", start));
            query.apply(documented.replace("'shop', false", "'" + source + "', " + isLast))
                    .forEach(execute);
        }
    }
}
