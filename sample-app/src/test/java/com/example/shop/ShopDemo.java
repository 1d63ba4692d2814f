package com.example.shop;

import io.rowcast.throwaway.ThrowawayPostgres;
import java.time.Duration;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.scheduling.TaskScheduler;

/** What {@code mvn -Pdemo} runs: the shop, on a PostgreSQL that is deleted when it ends. */
public final class ShopDemo {

    static final String SAMPLE_UPDATE =
            "update orders set status = 'PAID', customer = 'You', total = 5000 where id = 1;";

    private ShopDemo() {}

    public static void main(String[] arguments) {
        ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of());
        System.setProperty("spring.datasource.url", postgres.url("postgres"));
        SpringApplication.run(ShopApplication.class, arguments)
                .getBean(TaskScheduler.class)
                // Again and again, because the orders soon push it off the screen.
                .scheduleWithFixedDelay(() -> printHelp(postgres.port()), Duration.ofSeconds(10));
    }

    private static void printHelp(int port) {
        System.out.printf(
                "%nThe shop is running; Ctrl-C ends it. To write an order yourself, in another terminal:%n%n"
                        + "    psql -h 127.0.0.1 -p %d -U postgres%n    %s%n%n",
                port, SAMPLE_UPDATE);
    }
}
