package io.rowcast.manual.quickstart;

import io.rowcast.Change;
import io.rowcast.spring.Subscribe;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

@SpringBootApplication
public class Shop {
    @Subscribe(jpql = "from Order where status = 'PAID'", on = Change.Kind.INSERTED)
    void ship(Change<Order> change) {
        System.out.println("Shipping order " + change.row().id);
    }

    @Bean
    ApplicationRunner pay(JdbcTemplate jdbc) {
        return args -> jdbc.update("insert into orders (id, status) values (7, 'PAID')");
    }

    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }
}
