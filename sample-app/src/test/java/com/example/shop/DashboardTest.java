package com.example.shop;

import static com.example.shop.RunningShop.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import io.rowcast.Tier;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.assertj.core.util.DoubleComparator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;

class DashboardTest {

    private static final String INSERT = "insert into orders (customer, status, total) values ";

    private static final String UNPAID = "sum(case status when 'NEW' then total else 0.00 end)";

    private static ChromeDriver browser;

    private final RunningShop shop = RunningShop.emptied();
    private final Dashboard page = new Dashboard(browser);

    @BeforeAll
    static void startBrowser() {
        browser = Chromium.start();
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void open() {
        shop.write(INSERT + "('Ada', 'PAID', 120.50)");
        page.resize(1280, 900);
        page.prefer("light");
        page.open(shop.url("/"));
        page.awaitRows("#orders", "1 | Ada | PAID | 120.50");
    }

    @AfterEach
    void noScriptFailed() {
        browser.manage().deleteAllCookies();
        assertThat(page.scriptErrors()).isEmpty();
    }

    @Test
    void buttonsMakeRowsEnterChangeAndLeave() {
        page.type("[name=customer]", "Zoë");
        page.type("[name=total]", "19.90");
        page.press("Place order");
        page.awaitRows("#orders", "2 | Zoë | NEW | 19.90", "1 | Ada | PAID | 120.50");
        page.awaitMark("entered 2");

        page.press("Add item, order 2");
        page.press("Pay, order 2");
        page.awaitRows("#orders", "2 | Zoë | PAID | 29.90", "1 | Ada | PAID | 120.50");
        page.awaitMark("changed 2");
        page.awaitText("#changes", "total 19.90 → 29.90", "status NEW → PAID");
        assertThat(browser.switchTo().activeElement().getAccessibleName()).isEqualTo("Ship, order 2");

        page.press("Ship, order 2");
        page.awaitRows("#orders", "1 | Ada | PAID | 120.50");
        page.awaitMark("left 2");
        assertThat(browser.switchTo().activeElement().getAccessibleName()).isEqualTo("Open orders");

        page.press("Cancel, order 1");
        page.awaitRows("#orders");
        assertThat(shop.count("true")).isEqualTo(1);
    }

    @Test
    void outsideWritesShowInBothTables() {
        page.press("Filter");
        page.awaitRows("#query", "1 | Ada | 120.50 | 24.10");

        shop.write(ShopDemo.SAMPLE_WRITE + "update orders set total = 1 where id = 1");
        page.awaitRows("#orders", "2 | You | PAID | 5000.00", "1 | Ada | PAID | 1.00");
        page.awaitRows("#query", "2 | You | 5000.00 | 1000.00");

        shop.write("truncate orders");
        page.awaitRows("#orders");
        page.awaitRows("#query");
    }

    @Test
    void totalsAndChartEqualTheDatabaseAfterOutsideWrites() {
        page.find("#revenue summary").click();
        awaitSales();
        assertThat(page.totals()).isEqualTo("120.50 | 0.00 | 1 | 120.50");

        shop.write("""
                insert into orders (customer, status, total, placed_at)
                select 'Chen', case n % 3 when 0 then 'NEW' else 'PAID' end, n * 1.37, now() - n * interval '4 seconds'
                from generate_series(1, 40) n""");
        awaitSales();
        eventually(() -> assertThat(page.barHeights())
                .usingElementComparator(new DoubleComparator(2))
                .containsExactlyElementsOf(windows("revenue", "start").stream()
                        .map(Double::valueOf)
                        .toList()));

        shop.write("update orders set placed_at = placed_at - interval '25 seconds', status = 'NEW' where id % 4 = 0");
        awaitSales();
        shop.write("delete from orders where id between 10 and 20; update orders set total = 1e18 + 0.01 where id = 3");
        awaitSales();
        shop.write("update orders set placed_at = now() - interval '1 day' where id < 6");
        awaitSales();

        shop.write("truncate orders");
        awaitSales();
        assertThat(page.totals()).isEqualTo("None | None | 0 | None");
        assertThat(page.find(".chart").getAccessibleName()).endsWith("It is empty.");

        shop.write("insert into orders (customer, status, total, placed_at) values ('Ada', 'NEW', 1, '2999-01-01Z')");
        page.awaitText("#revenue .note", "1 window lies in the future");
        assertThat(page.bars()).isEmpty();
    }

    @Test
    void leaderboardEqualsTheDatabaseAsEitherTableChanges() {
        assertThat(shop.leadersTier()).isEqualTo(Tier.RETAIN);
        awaitLeaders("Ada");

        shop.write(INSERT + """
                ('Bo', 'NEW', 90), ('Chen', 'PAID', 1000), ('Cy', 'NEW', 85), ('Dana', 'NEW', 9), ('You', 'NEW', 4),
                ('Dana', 'SHIPPED', 1)""");
        awaitLeaders("Chen", "Ada", "Bo", "Cy", "Dana");

        page.press("Add item, order 4");
        awaitLeaders("Chen", "Ada", "Cy", "Bo", "Dana");

        page.press("Cancel, order 3");
        awaitLeaders("Ada", "Cy", "Bo", "Dana", "You");

        shop.write("update customers set name = 'Cy Young' where nickname = 'Cy'");
        awaitLeaders("Ada", "Cy Young", "Bo", "Dana", "You");

        // Chen ties with Bo, and with that pushes the last one out.
        shop.write(INSERT + "('Chen', 'NEW', 90)");
        awaitLeaders("Ada", "Cy Young", "Bo", "Chen", "Dana");

        shop.write(
                "update orders set customer = 'You' where customer = 'Ada'; delete from customers where name = 'Ada'");
        awaitLeaders("You", "Cy Young", "Bo", "Chen", "Dana");

        shop.write("truncate orders");
        awaitLeaders();
        page.awaitText("#leaders .note", "Nobody");
    }

    @Test
    void windowsExpireWithoutAWriteButStayInTheTotals() {
        page.find("#revenue summary").click();
        shop.write("""
                insert into orders (customer, status, total, placed_at)
                select 'Chen', 'SHIPPED', n, now() - n * interval '1 second' from generate_series(1, 400) n""");
        awaitSales();
        List<String> before = page.rows("#revenue");

        eventually(() -> assertThat(page.rows("#revenue")).doesNotContain(before.get(before.size() - 1)));

        awaitSales();
        assertThat(page.totals()).startsWith("80,320.50 | 0.00 | 401 |");
    }

    @Test
    void twoWindowsSideBySideStayLive() {
        String first = browser.getWindowHandle();
        browser.switchTo().newWindow(WindowType.WINDOW);
        try {
            page.open(shop.url("/"));
            page.press("Add item, order 1");
            page.awaitText("#totals dd", "130.50");
            page.press("Add item, order 1");
            page.awaitText("#totals dd", "140.50");
        } finally {
            browser.close();
            browser.switchTo().window(first);
        }
        page.press("Add item, order 1");
        page.awaitText("#totals dd", "150.50");
        page.awaitText("#query .verdict", "another window");
        page.press("Subscribe");
        page.awaitRows("#query", "1 | Ada | 150.50");
    }

    @Test
    void eachUserSeesWhatThePoliciesShowThem() {
        shop.write(INSERT + "('Chen', 'NEW', 7), ('Bo', 'NEW', 9)");

        page.viewAs("Chen");
        awaitViewOf("Chen", "2 | Chen | NEW | 7.00");
        shop.write("update orders set customer = case id when 1 then 'Chen' else 'Ada' end where id < 3");
        awaitViewOf("Chen", "1 | Chen | PAID | 120.50");

        page.viewAs("Ada");
        awaitViewOf("Ada", "2 | Ada | NEW | 7.00");
        page.press("Place order");
        awaitViewOf("Ada", "4 | Ada | NEW | 249.90", "2 | Ada | NEW | 7.00");

        page.viewAs("Staff");
        page.awaitText("#orders .count", "4 rows");
        awaitLeaders("Ada", "Chen", "Bo");
    }

    @Test
    void markupStaysTextAndNumbersKeepTheirDigits() {
        String markup = "<b id=\"bold\">Tom & Jerry</b>";
        String total = "98765432109876543210.10";
        shop.write("insert into customers (nickname, name) values ('%1$s', '%1$s')".formatted(markup));
        shop.write("update orders set id = 9007199254740993, customer = '" + markup + "', total = " + total);

        page.awaitRows("#orders", "9007199254740993 | " + markup + " | PAID | " + total);
        page.awaitText("#changes", markup);
        page.awaitText("#leaders", markup, "98,765,432,109,876,543,210.10");
        page.subscribe("select customer as \"<i>who</i>\", array[total] as totals, null::text as nothing from orders");
        page.awaitRows("#query", markup + " | [" + total + "] | NULL");
        page.awaitText("#query th", "<i>who</i>");
        page.subscribe("select \"<i>what</i>\" from orders");
        page.awaitText("#query .problem", "<i>what</i>");
        assertThat(browser.findElements(By.cssSelector("b, i"))).isEmpty();

        page.press("Cancel, order 9007199254740993");
        page.awaitRows("#orders");
    }

    @Test
    void examplesShowTheirTierReasonOrError() {
        page.press("Filter");
        page.awaitText("#query [data-tier]", "MATCH");
        assertThat(page.text("#query .reason")).isEmpty();

        page.press("Group by");
        page.awaitText("#query [data-tier]", "FOLD");
        shop.write(INSERT + "('Chen', 'PAID', 0.50), ('Dana', 'NEW', 7)");
        page.awaitRows("#query", "NEW | 1 | 7.00", "PAID | 2 | 121.00");

        page.press("Join");
        page.awaitRows("#query", "1 | Ada | 120.50", "3 | Dana | 7.00", "2 | Chen | 0.50");
        page.awaitText("#query [data-tier]", "RETAIN");
        page.press("total");
        page.awaitRows("#query", "2 | Chen | 0.50", "3 | Dana | 7.00", "1 | Ada | 120.50");

        shop.write(
                "update orders set placed_at = case id when 2 then '2999-01-01Z' else '2001-01-01Z' end::timestamptz");
        page.press("Recent");
        page.awaitText("#query .reason", "now");
        page.awaitText("#query [data-tier]", "REREAD");
        page.awaitRows("#query", "2 | Chen | 2999-01-01T00:00:00Z");

        shop.write("update orders set placed_at = '2001-01-01 12:00:30Z'");
        page.press("Window");
        page.awaitText("#query [data-tier]", "FOLD");
        page.awaitRows(
                "#query",
                "2001-01-01T12:00:00Z | 3 | 128.00",
                "2001-01-01T11:59:00Z | 3 | 128.00",
                "2001-01-01T11:58:00Z | 3 | 128.00");

        page.press("A typo");
        page.awaitText("#query .problem", "UNKNOWN_COLUMN", "totl");
        assertThat(page.text("#query .verdict") + page.text("#query .rows")).isEmpty();
    }

    @Test
    void aFailureShowsUntilTheRowIsMended() {
        page.subscribe("select id, round(241 / total) as share from orders");
        page.awaitRows("#query", "1 | 2");

        shop.write("update orders set total = 0");
        page.awaitText("#query .problem", "EVALUATION_FAILED", "zero");

        shop.write("update orders set total = 1");
        page.awaitRows("#query", "1 | 241");
        assertThat(page.text("#query .problem")).isEmpty();
    }

    @Test
    void aSubscriptionIsDeletedWhenItIsReplacedReleasedOrHidden() {
        String replaced = subscription();
        page.press("Filter");
        page.awaitText("#query [data-tier]", "MATCH");
        awaitDeleted(replaced);

        String hidden = subscription();
        String tab = browser.getWindowHandle();
        browser.switchTo().newWindow(WindowType.TAB);
        awaitDeleted(hidden);
        shop.write("update orders set total = 100");
        browser.close();
        browser.switchTo().window(tab);
        page.awaitRows("#query", "1 | Ada | 100.00 | 20.00");

        String released = subscription();
        page.press("Release");
        awaitDeleted(released);
        page.awaitRows("#query");
    }

    @Test
    void recoversFromADroppedConnection() throws Exception {
        try (Relay network = new Relay(shop.port())) {
            page.open(network.url());
            page.awaitText("#connection", "Live");
            page.find("#revenue summary").click();

            network.cut();
            page.awaitText("#connection", "Reconnecting");
            page.press("Place order");
            page.awaitText("#orders .refusal", "cannot be reached");
            shop.write("delete from orders; " + INSERT + "('Chen', 'NEW', 5)");
            network.mend();

            page.awaitRows("#orders", "2 | Chen | NEW | 5.00");
            page.awaitRows("#query", "2 | Chen | 5.00");
            awaitLeaders("Chen");
            awaitSales();
            page.awaitText("#connection", "Live");

            // As after a restart or a long outage, the server no longer knows the query box's subscription.
            network.cut();
            assertThat(shop.send("DELETE", subscription(), "").statusCode()).isEqualTo(204);
            shop.write("update orders set total = 6");
            network.mend();

            page.awaitRows("#orders", "2 | Chen | NEW | 6.00");
            page.awaitRows("#query", "2 | Chen | 6.00");
            awaitSales();
        }
    }

    @Test
    void aPageOfAnotherOriginCannotWrite() throws Exception {
        byte[] form = """
                <form method="post" action="%s"><button>Send</button></form>""".formatted(shop.url("/orders/1/shipment")).getBytes(UTF_8);
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, form.length);
            exchange.getResponseBody().write(form);
            exchange.close();
        });
        other.start();
        try {
            browser.get("http://127.0.0.1:" + other.getAddress().getPort());
            page.press("Send");

            page.awaitText("body", "only its own pages");
            assertThat(shop.count("status = 'PAID'")).isEqualTo(1);
        } finally {
            other.stop(0);
        }
    }

    /** Leaves a picture of each in {@code target}. */
    @Test
    void simulatedOrdersFillAWideAndANarrowWindow() throws Exception {
        shop.simulator().inventHistory();
        eventually(() -> assertThat(page.bars()).hasSizeGreaterThan(20));
        long history = shop.count("status = 'SHIPPED'");
        page.press("Simulate orders");
        eventually(() -> assertThat(shop.count("status = 'SHIPPED'")).isGreaterThan(history));
        page.press("Simulate orders");
        eventually(() -> assertThat(shop.simulator().isRunning()).isFalse());
        eventually(
                () -> assertThat(page.text("#orders .count")).isEqualTo(shop.count("status <> 'SHIPPED'") + " rows"));
        eventually(() -> assertThat(page.leaders()).isEqualTo(leaders()));
        page.resize(1280, 1360);
        Files.write(Path.of("target/dashboard.png"), browser.getScreenshotAs(OutputType.BYTES));

        page.prefer("dark");
        page.find("#revenue summary").click();
        page.resize(360, 2800);
        awaitSales();
        Files.write(Path.of("target/dashboard-narrow.png"), browser.getScreenshotAs(OutputType.BYTES));
        assertThat(browser.executeScript("""
                        return [document.documentElement, ...document.querySelectorAll(".live-table")]
                            .filter((box) => box.scrollWidth > box.clientWidth).length""")).as("boxes that scroll sideways").isEqualTo(0L);
    }

    /** The panels, against what PostgreSQL itself shows that customer. */
    private void awaitViewOf(String customer, String... orders) {
        page.awaitRows("#orders", orders);
        assertThat(shop.queryAs(customer, "select concat_ws(' | ', id, customer, status, total) from orders"))
                .containsExactlyInAnyOrder(orders);
        eventually(() -> {
            assertThat(List.of(page.totals())).isEqualTo(shop.queryAs(customer, totalsSql()));
            assertThat(page.leaders()).singleElement().asString().startsWith(customer + " | " + orders.length);
            assertThat(page.rows("#query")).isEqualTo(shop.queryAs(customer, """
                    select concat_ws(' | ', id, name, total) from orders join customers on nickname = customer
                    order by total desc"""));
        });
    }

    private void awaitLeaders(String... names) {
        eventually(() -> assertThat(page.leaders())
                .isEqualTo(leaders())
                .map(line -> line.substring(0, line.indexOf(" | ")))
                .containsExactly(names));
    }

    private List<String> leaders() {
        return shop.query("""
                select format('%%s | %%s order%%s | %%s', name, count(*), case when count(*) > 1 then 's' end, %s)
                from orders join customers on nickname = customer
                group by nickname order by sum(total) desc, nickname limit 5""".formatted(money("sum(total)")));
    }

    /** The totals, the chart and its table, which must be open, against the database. */
    private void awaitSales() {
        eventually(() -> {
            assertThat(page.totals()).isEqualTo(shop.query(totalsSql()).get(0));
            assertThat(page.rows("#revenue"))
                    .isEqualTo(windows("concat_ws(' | ', clock, orders, revenue, unpaid)", "start desc"));
            assertThat(page.bars())
                    .isEqualTo(windows(
                            "format('%s: %s from %s order%s, %s unpaid', clock, " + money("revenue")
                                    + ", orders, case when orders > 1 then 's' end, " + money("unpaid") + ")",
                            "start"));
        });
    }

    /** JPA's average is a double, which has fewer digits than the database's. */
    private static String totalsSql() {
        return "select concat_ws(' | ', %s, %s, count(*), %s) from orders"
                .formatted(money("sum(total)"), money(UNPAID), money("avg(total)::float8::text::numeric"));
    }

    /** An expression over each window that is still retained. */
    private List<String> windows(String expression, String order) {
        return shop.query("""
                select %s from (
                    select start, to_char(start at time zone '%s', 'HH24:MI:SS') as clock,
                        count(*) as orders, sum(total) as revenue, %s as unpaid
                    from orders, date_bin('10 seconds', placed_at, 'epoch') start
                    where start + interval '10 seconds' + interval '5 minutes' > now()
                    group by start) windows
                order by %s""".formatted(expression, page.timeZone(), UNPAID, order));
    }

    private static String money(String amount) {
        return "coalesce(to_char(" + amount + ", 'FM999,999,999,999,999,999,990.00'), 'None')";
    }

    private String subscription() {
        return "/rowcast/subscriptions/" + page.find("#query").getDomAttribute("data-subscription");
    }

    private void awaitDeleted(String subscription) {
        // Sooner than the server's idle timeout, which would hide a page that does not delete.
        await().atMost(Duration.ofSeconds(45))
                .until(() -> shop.send("POST", subscription + "/ack", "{\"sequence\": 1}")
                                .statusCode()
                        == 404);
    }
}
