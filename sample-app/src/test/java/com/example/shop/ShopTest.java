package com.example.shop;

import static com.example.shop.RunningShop.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.Socket;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class ShopTest {

    private static final String ORDER = "{\"customer\": \"Ada\", \"total\": 10}";

    private final RunningShop shop = RunningShop.emptied();

    @Test
    void listenersPrintWhatOtherClientsWrite(CapturedOutput output) {
        shop.write(ShopDemo.SAMPLE_WRITE);
        shop.write("update orders set total = 6000");
        shop.write("update orders set status = 'SHIPPED'");

        eventually(() -> assertThat(output)
                .containsSubsequence(
                        "entered  order 1 (You, 5000.00, PAID)", "changed  order 1 (You, 6000.00", "left     order 1 (")
                .contains("review   LargeOrder[id=1, customer=You, total=5000.00]"));
    }

    @Test
    void eachOrderThatBecomesPaidGetsOneShipmentEvenWhileTheShopIsStopped() {
        shop.write("insert into orders (customer, status, total) values ('Ada', 'PAID', 1), ('Bo', 'NEW', 2)");
        shop.write("update orders set total = total + 1");
        shop.sync();

        shop.whileStopped(() -> {
            shop.write("insert into orders (customer, status, total) values ('Cy', 'NEW', 3)");
            shop.write("update orders set status = 'PAID' where customer = 'Cy'");
            shop.write("update orders set status = 'SHIPPED' where status = 'PAID'");
        });
        shop.sync();

        assertThat(shop.query("select order_id || ' ' || recipient from shipment order by id"))
                .containsExactly("1 Ada", "3 Cy");
    }

    @Test
    void simulatorKeepsTheNumberOfOrdersBounded() {
        shop.write(
                "insert into orders (customer, status, total) select 'Ada', 'SHIPPED', 1 from generate_series(1, 250)");
        shop.simulator().setRunning(true);

        eventually(
                () -> assertThat(shop.count("status = 'SHIPPED' and id > 250")).isGreaterThan(5));

        assertThat(shop.count("status = 'SHIPPED'")).isEqualTo(Simulator.SHIPPED_ORDERS);
        assertThat(shop.count("status <> 'SHIPPED'")).isLessThanOrEqualTo(Simulator.OPEN_ORDERS);
    }

    @Test
    void healthIsUp() {
        eventually(() ->
                assertThat(shop.send("GET", "/actuator/health", "").body()).contains("\"status\":\"UP\""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /orders            | {"customer": " ", "total": 1}         | 400 | needs a name
            /orders            | {"customer": "a\\u0000", "total": 1}  | 400 | needs a name
            /orders            | {"customer": "Ada"}                   | 400 | total must be
            /orders            | {"customer": "Ada", "total": 1e999}   | 400 | total must be
            /orders            | {"customer": "Ada", "total": 0.001}   | 400 | total must be
            /orders/9/payment  | {}                                    | 404 | no order 9
            /orders/1/payment  | {}                                    | 409 | is PAID, not NEW
            """)
    void badWritesAreRefusedWithTheCause(String path, String body, int status, String cause) throws Exception {
        shop.write(ShopDemo.SAMPLE_WRITE);

        HttpResponse<String> response = shop.send("POST", path, body);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).contains(cause);
        assertThat(shop.count("true")).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"Origin, http://127.0.0.1:1", "Origin, null", "Sec-Fetch-Site, same-site", "Sec-Fetch-Site, cross-site"
    })
    void requestsOfOtherSitesAreRefused(String header, String value) throws Exception {
        assertThat(shop.send("POST", "/orders", ORDER, header, value).statusCode())
                .isEqualTo(403);
        assertThat(shop.send("POST", "/rowcast/subscriptions", "{\"sql\": \"select id from orders\"}", header, value)
                        .statusCode())
                .isEqualTo(403);
        assertThat(shop.count("true")).isZero();

        assertThat(shop.send("GET", "/", "", header, value).statusCode())
                .as("a link to the page")
                .isEqualTo(200);
        assertThat(shop.send("POST", "/orders", ORDER, "Origin", shop.url("")).statusCode())
                .isEqualTo(201);
    }

    @ParameterizedTest
    @CsvSource({"localhost, 200", "localhost.invalid, 403"})
    void onlyItsOwnHostNamesAreServed(String host, int status) throws Exception {
        try (Socket socket = new Socket("127.0.0.1", shop.port())) {
            socket.getOutputStream()
                    .write(("GET /simulator HTTP/1.0\r\nHost: " + host + "\r\n\r\n").getBytes(US_ASCII));

            assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
                    .startsWith("HTTP/1.1 " + status);
        }
    }
}
