package com.example.shop;

import io.rowcast.throwaway.ThrowawayPostgres;
import java.time.Duration;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.TaskScheduler;

/** What {@code mvn -Pdemo} runs: the shop, on a PostgreSQL that is deleted when it ends. */
public final class ShopDemo {

    static final String SAMPLE_UPDATE =
            "update orders set status = 'PAID', customer = 'You', total = 5000 where id = 1;";

    private ShopDemo() {}

    public static void main(String[] arguments) {
        SpringApplication shop = new SpringApplication(ShopApplication.class);
        shop.addInitializers(ShopDemo::provideDatabase);
        shop.run(arguments);
    }

    private static void provideDatabase(ConfigurableApplicationContext shop) {
        // Boot runs these handlers once the shop has closed, so it never finds its database gone.
        ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of(), SpringApplication.getShutdownHandlers()::add);
        TestPropertyValues.of("spring.datasource.url=" + postgres.url("postgres"))
                .applyTo(shop);
        // Again and again, because the orders soon push it off the screen.
        ApplicationListener<ApplicationReadyEvent> help = ready -> shop.getBean(TaskScheduler.class)
                .scheduleWithFixedDelay(() -> printHelp(postgres.port()), Duration.ofSeconds(10));
        shop.addApplicationListener(help);
    }

    private static void printHelp(int port) {
        System.out.printf(
                "%nThe shop is running; Ctrl-C ends it. To write an order yourself, in another terminal:%n%n"
                        + "    psql -h 127.0.0.1 -p %d -U postgres%n    %s%n%n",
                port, SAMPLE_UPDATE);
    }
}
