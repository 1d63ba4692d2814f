package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.live.Inventory;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PauseAndRebuildTest {

    @AutoClose
    private final Deployment shop = new Deployment();

    @Test
    void pausedSubscriptionCollectsAcrossARestartWhileOthersGoOn() {
        shop.database.execute("create table item (id int primary key)");
        shop.set(sql("held", "select id from item"), sql("free", "select id from item"));
        shop.start();
        shop.write("insert into item values (1)");

        shop.operator().pause("held");
        shop.operator().pause("held");
        shop.database.execute("insert into item values (2)");
        eventually(() -> assertThat(shop.result("free")).hasSize(2));
        assertRefused(() -> shop.operator().retryAll("held"), "PAUSED", "Resume it first");
        assertRefused(() -> shop.operator().pause("other"), "UNKNOWN_SUBSCRIPTION", "other");

        shop.start();
        shop.database.execute("insert into item values (3)");
        eventually(() -> assertThat(shop.result("free")).hasSize(3));
        assertThat(shop.status("held").paused()).isTrue();
        assertThat(shop.status("held").backlogBytes()).isPositive();
        assertThat(shop.result("held")).hasSize(1);

        shop.operator().resume("held");
        shop.write();
        assertThat(shop.history("held")).isEqualTo(shop.history("free"));

        shop.start();
        shop.write("insert into item values (4)");
        assertThat(shop.result("held")).hasSize(4);
    }

    @Test
    void aFollowerListsAndPausesAndThePauseOutlastsATakeover() {
        try (Fleet fleet = new Fleet()) {
            fleet.database.execute("create table item (id int primary key)");
            String[] both = {sql("held", "select id from item where id > 0"), sql("free", "select id from item")};
            Fleet.Instance holder = fleet.start("holder", List.of(), both);
            Fleet.Instance other = fleet.start("other", List.of(), both);

            other.operator().pause("held");
            fleet.database.execute("insert into item values (1)");
            eventually(() -> assertThat(fleet.history("free")).hasSize(1));
            assertThat(new Inventory(other.context().getBean(Hub.class)).page("free", 10, false, false))
                    .singleElement()
                    .extracting("id", "tier", "index", "stored.paused")
                    .containsExactly("held", Tier.MATCH, "range on id", true);

            holder.stop();
            fleet.database.execute("insert into item values (2)");
            eventually(() -> assertThat(fleet.history("free")).hasSize(2));
            eventually(() -> assertThat(other.health("paused")).isEqualTo("[held]"));
            eventually(() -> assertThat(other.health("capture")).isEqualTo("CAPTURING"));
            assertThat(fleet.history("held")).isEmpty();

            other.operator().resume("held");
            other.sync();
            assertThat(fleet.history("held")).containsExactly("INSERTED 1", "INSERTED 2");
        }
    }

    @Test
    void rebuildReadsOneSubscriptionAgainFromTheDatabase() {
        shop.database.execute(
                "create table item (id int primary key, price int)", "insert into item values (1, 10), (2, 20)");
        List<String> rebuilt = List.of("rows", "total", "top", "reread");
        shop.set(
                sql("rows", "select price from item"),
                option("rows", "snapshot", true),
                sql("total", "select sum(price) from item"),
                sql("top", "select max(price) from item"),
                sql("reread", "select sum(price) over () from item where id = 1"),
                option("reread", "snapshot", true),
                option("reread", "allow-reread", true),
                sql("plain", "select id from item"));
        shop.start();
        shop.write();
        shop.write("alter publication %s set (publish = 'insert')".formatted(shop.database.name()));
        shop.write("update item set price = price + 1");
        shop.write("alter publication %s set (publish = 'insert, update, delete, truncate')"
                .formatted(shop.database.name()));

        rebuilt.forEach(shop.operator()::rebuild);
        shop.write("insert into item values (3, 5)");

        assertThat(rebuilt.stream().map(shop::result))
                .containsExactly(List.of("11", "21", "5"), List.of("37"), List.of("21"), List.of("11"));
        assertThat(shop.status("total").failure()).isNull();
        assertRefused(() -> shop.operator().rebuild("plain"), "NO_SNAPSHOT", "no rows");

        shop.start();
        shop.write("update item set price = 30 where id = 3");
        assertThat(shop.result("total")).containsExactly("62");
        assertThat(shop.result("top")).containsExactly("30");
    }
}
