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

    static final String SAMPLE_WRITE = "insert into orders (customer, status, total) values ('You', 'PAID', 5000);";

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
                .scheduleWithFixedDelay(() -> printHelp(shop, postgres), Duration.ofSeconds(20));
        shop.addApplicationListener(help);
    }

    private static void printHelp(ConfigurableApplicationContext shop, ThrowawayPostgres postgres) {
        System.out.printf(
                "%nThe shop's dashboard is at http://127.0.0.1:%s/ and Ctrl-C ends it.%n"
                        + "To write an order yourself, in another terminal:%n%n"
                        + "    psql -h 127.0.0.1 -p %d -U postgres%n    %s%n%n",
                shop.getEnvironment().getRequiredProperty("local.server.port"), postgres.port(), SAMPLE_WRITE);
    }
}
