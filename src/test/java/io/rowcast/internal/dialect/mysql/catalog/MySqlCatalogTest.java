package io.rowcast.internal.dialect.mysql.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Query;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A live server, its dump and the DDL that made it give the same tables. */
class MySqlCatalogTest {

    private static final String TABLES = """
            create table `Odd ``Name` (
              `Id` serial, a integer(11) not null default 0 comment 'not null; key', b bool, c numeric, d dec(6,2) unsigned,
              e real, f float(30), g float(7,2), h int(4) zerofill, i national char(3), j character varying(5) binary,
              k varchar(5) character set latin1, l text collate utf8mb4_unicode_ci, m varchar(5) character set binary,
              n enum('a''b', 'c\\\\d', '*/;'), o set('x'), p bit(64), q datetime(3) not null default current_timestamp(3) on update current_timestamp(3),
              r json, s point, t int as (a + 1), hidden int invisible, `key` char,
              constraint pk primary key (a, `Id`), unique key (b), check (a <> 3)
            ) default charset = utf8mb4 collate = utf8mb4_bin comment = 'collate latin1_bin';
            create table parts (id int not null, n int) partition by hash (id) partitions 2;
            create table later (id int, gone int, s varchar(3)) character set latin1;
            alter table later add primary key (id), add column first_one date first, drop column gone, change s t varchar(4), add key (t);
            create table Twin (n int);
            create table twin (m int);
            create view recent as select id as id, n as amount from parts
            """;

    private static final String ROUTINES = """
            create trigger stamp before insert on parts for each row begin set new.n = 1; set new.n = new.n + 1; end;
            create procedure tidy() begin drop table if exists parts; create table scratch (n int); end;
            create function one() returns int deterministic return 1
            """;

    @ParameterizedTest
    @EnumSource
    void allThreeAgree(Product product) throws Exception {
        assumeTrue(product.isExpected(), product + " is not installed");
        ThrowawayMySql server = ThrowawayMySql.shared(product);
        String database = server.createDatabase();
        server.execute(database, TABLES + ";" + ROUTINES);
        server.execute(database, "create table rowcast_own (n int)");
        DatabaseSchema live = live(server, database);
        server.execute(database, "drop table rowcast_own");
        String dump = server.dump("--no-data", "--routines", "--databases", database);
        DatabaseSchema dumped = DdlCatalog.read(dump);

        assertThat(dumped.tables()).isEqualTo(live.tables());
        assertThat(dumped.usersFunctions()).containsExactly("one");
        assertThat(dumped.defaultCollation()).isEqualTo(live.defaultCollation());
        assertThat(Server.of(dumped).roundsQuotients())
                .isEqualTo(Server.of(live).roundsQuotients());
        String version = dump.lines()
                .filter(line -> line.startsWith("-- Server version"))
                .findFirst()
                .orElseThrow();
        assertThat(DdlCatalog.read(version + "\nuse " + database + ";" + TABLES).tables())
                .isEqualTo(live.tables());
        assertThat(DdlCatalog.read(server.dump("--no-data", database).replace("\n", "\r\n")).tables().keySet().stream()
                        .map(Object::toString))
                .containsExactlyInAnyOrder(
                        "default.odd `name",
                        "default.parts",
                        "default.later",
                        "default.Twin",
                        "default.twin",
                        "default.recent");
        assertThat(live.table(null, "odd `name").orElseThrow().columns().stream()
                        .map(column -> column.type().name()))
                .startsWith(
                        "bigint unsigned",
                        "int",
                        "tinyint",
                        "decimal",
                        "decimal unsigned",
                        "double",
                        "double",
                        "float",
                        "int unsigned zerofill");
    }

    @ParameterizedTest
    @EnumSource
    void aCascadeIsLoggedOrItsKeyIsNamed(Product product) throws Exception {
        assumeTrue(product.isExpected(), product + " is not installed");
        ThrowawayMySql server = ThrowawayMySql.shared(product);
        String database = server.createDatabase();
        server.execute(database, """
                create table album (id int primary key);
                create table track (id int primary key, album_id int, constraint of_album foreign key (album_id) references album (id) on delete cascade);
                insert into album values (1); insert into track values (1, 1), (2, 1); flush logs; delete from album""");
        try (Connection connection = server.connect(database)) {
            List<String> logs = TextRows.column(connection, "show binary logs");
            long deletes = TextRows.of(connection, "show binlog events in '" + logs.get(logs.size() - 1) + "'").stream()
                    .filter(event -> event.get(2).startsWith("Delete_rows"))
                    .count();
            SubscriptionEngine engine = new SubscriptionEngine(Catalog.read(connection));
            Request tracks = Request.of("q", Query.of("select * from track"));

            assertThat(engine.describe(Request.of("q", Query.of("select * from album")))
                            .tier())
                    .isEqualTo(Tier.MATCH);
            if (deletes > 1) {
                assertThat(engine.describe(tracks).tier()).isEqualTo(Tier.MATCH);
            } else {
                assertThatThrownBy(() -> engine.describe(tracks)).hasMessageContaining("the foreign key of_album");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "create table t (n int | not closed at line 1",
                "create table t (n int, N int) | two columns 'n'",
                "create table t like u | must list the columns",
                "create table t (n int, , m int) | is expected",
                "create table t (s char(x)) | numbers or labels",
                "create table t (s text default 'open) | unclosed string",
                "alter table t add n int | no table default.t",
                "create table t (n int); alter table t convert to character set latin1 | form of ALTER TABLE"
            })
    void badDdlIsRefusedWithItsCause(String ddl, String cause) {
        assertThatThrownBy(() -> Catalog.fromDdl("mysql", ddl))
                .hasMessageContaining("INVALID_DDL")
                .hasMessageContaining(cause);
    }

    @Test
    void anyPartOfTheDdlIsReadOrRefused() {
        int read = 0;
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            int cut = random.nextInt(TABLES.length() - 9);
            try {
                read += Catalog.fromDdl("mysql", TABLES.substring(0, cut) + TABLES.substring(cut + random.nextInt(9)))
                                .tables()
                                .isEmpty()
                        ? 0
                        : 1;
            } catch (RowcastException refusal) {
                assertThat(refusal.code()).isEqualTo("INVALID_DDL");
            }
        }
        assertThat(read).isPositive();
    }

    private static DatabaseSchema live(ThrowawayMySql server, String database) throws SQLException {
        try (Connection connection = server.connect(database)) {
            return LiveCatalog.read(connection);
        }
    }
}
