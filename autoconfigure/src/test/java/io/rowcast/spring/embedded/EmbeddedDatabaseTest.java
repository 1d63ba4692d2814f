package io.rowcast.spring.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.spring.Rowcast;
import jakarta.persistence.EntityManagerFactory;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestClassOrder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;

/** Three tests in two cached contexts, which share one database whose table each of them drops and creates. */
@SpringBootTest(
        classes = Depot.class,
        properties = {
            "spring.main.web-application-type=none",
            "spring.datasource.name=depot",
            "spring.datasource.generate-unique-name=false",
            "spring.jpa.defer-datasource-initialization=true",
            "spring.sql.init.data-locations=classpath:io/rowcast/spring/embedded/data.sql",
            "spring.flyway.enabled=false",
            "spring.liquibase.enabled=false"
        })
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class EmbeddedDatabaseTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @Nested
    @Order(1)
    class FirstContext extends Shipping {}

    @Nested
    @Order(2)
    @TestPropertySource(properties = "depot.name=other")
    class SecondContext extends Shipping {}

    @Nested
    @Order(3)
    @DirtiesContext
    class FirstContextAgain extends Shipping {}

    abstract static class Shipping {

        @Autowired
        private Depot depot;

        @Autowired
        private Rowcast rowcast;

        @Autowired
        private EntityManagerFactory jpa;

        @Autowired
        private JdbcTemplate jdbc;

        @Test
        void listenersFollowTheEntities() {
            rowcast.sync(PATIENCE);
            assertThat(depot.seeded).isTrue();
            long before = jdbc.queryForObject("select count(*) from parcel", Long.class);
            assertThat(depot.count).isEqualTo(before);
            depot.open.clear();
            depot.heavy.clear();

            Parcel parcel = new Parcel();
            parcel.address = "Quay 7";
            parcel.status = Parcel.Status.OPEN;
            parcel.weight = new BigDecimal("12.50");
            parcel.sent = Instant.parse("2025-03-09T09:30:00.123456Z");
            parcel.due = LocalDate.of(2025, 3, 10);
            parcel.label = UUID.randomUUID();
            parcel.fragile = true;
            jpa.runInTransaction(manager -> manager.persist(parcel));
            rowcast.sync(PATIENCE);
            jpa.runInTransaction(manager -> manager.find(Parcel.class, parcel.id).status = Parcel.Status.SENT);
            rowcast.sync(PATIENCE);

            assertThat(depot.open).extracting(Change::kind).containsExactly(Change.Kind.INSERTED, Change.Kind.DELETED);
            assertThat(depot.open.get(0).row()).usingRecursiveComparison().isEqualTo(parcel);
            assertThat(depot.heavy).extracting(Change::row).containsExactly("Quay 7");
            assertThat(depot.count).isEqualTo(before + 1);
        }
    }
}
