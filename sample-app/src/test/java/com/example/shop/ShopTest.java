package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rowcast.throwaway.ThrowawayPostgres;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@ExtendWith(OutputCaptureExtension.class)
class ShopTest {

    @Test
    void printsOrdersThatTheSimulatorAndOtherClientsWrite(CapturedOutput output) {
        ThrowawayPostgres postgres = ThrowawayPostgres.shared();
        String database = postgres.createDatabase();
        try (ConfigurableApplicationContext shop =
                SpringApplication.run(ShopApplication.class, "--spring.datasource.url=" + postgres.url(database))) {
            awaitLines(output, "entered  order 1 (", "changed  order 1 (", "left     order 1 (");

            postgres.execute(database, ShopDemo.SAMPLE_UPDATE);

            awaitLines(output, "entered  order 1 (You, 5000.00, PAID)");
            awaitLines(output, "review   LargeOrder[id=1, customer=You, total=5000.00]");
            assertThat(shop.getBean(Orders.class).findById(1L)).get().asString().contains("You");
        }
    }

    private static void awaitLines(CapturedOutput output, String... lines) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(output).containsSubsequence(lines));
    }
}
