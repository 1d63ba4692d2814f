package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Row;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Capture and the store on an H2 that stands in for another database. */
class H2ModesTest {

    @ParameterizedTest
    @ValueSource(
            strings = {"PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH", "MySQL;DATABASE_TO_LOWER=TRUE"})
    void listenersFollowIt(String mode) throws SQLException {
        try (DatabaseSite site = new DatabaseSite(
                "jdbc:h2:mem:" + UUID.randomUUID() + ";MODE=" + mode,
                "create table item (id integer primary key, code char(3), price numeric)",
                "insert into item values (1, 'a', 2)")) {
            site.start(Deployment.sql("total", "select count(*), sum(id) from item"));
            String coded = "select id, code, price from item where code = 'a'";
            Mirror<Row> items = site.follow(coded);

            site.write("insert into item values (2, 'a ', 2.5), (3, 'b', 1)", "update item set price = 3 where id = 1");

            List<String> expected = site.jdbc()
                    .query(coded, (row, number) -> row.getString(1) + " " + row.getString(2) + " " + row.getString(3));
            assertThat(items.texts()).hasSize(2).isEqualTo(expected);
            assertThat(site.inbox.of("total").texts()).containsExactly("3 6");
            assertThat(site.failures()).isEmpty();
        }
    }

    @Test
    void aModeThatCannotBeServedIsNamed() throws SQLException {
        try (DatabaseSite site = new DatabaseSite(
                "jdbc:h2:mem:" + UUID.randomUUID() + ";MODE=Oracle", "create table item (id integer primary key)")) {
            assertThatThrownBy(() -> site.start("rowcast.source.tables=item"))
                    .hasStackTraceContaining("lacks in MODE=Oracle");
        }
    }
}
