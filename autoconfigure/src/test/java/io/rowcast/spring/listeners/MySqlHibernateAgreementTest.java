package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.throwaway.mysql.Product;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.hibernate.jpa.boot.spi.TypeContributorList;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.jdbc.EnumJdbcType;
import org.hibernate.type.descriptor.jdbc.NumericJdbcType;
import org.hibernate.type.descriptor.jdbc.spi.JdbcTypeRegistry;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** As {@link HibernateAgreementTest}, on MySQL and MariaDB. */
class MySqlHibernateAgreementTest {

    private static final RecursiveComparisonConfiguration FIELDS =
            HibernateCases.fieldByField().build();

    /** Why a case may be left to the database: docs/mysql.md lists what the engine keeps. */
    private static final Pattern RARE =
            Pattern.compile("calls (json_extract|locate|position|[lb]trim|[lr]pad|insert|repeat"
                    + "|ascii|bit_length|round|truncate|power|sqrt|day(ofweek|ofyear)|weekofyear|unix_timestamp|date_format)"
                    + "|uses (TIMESTAMP(ADD|DIFF)|CHAR|the operator &)| as text|casts |from a string");

    private final Map<String, Subscription> subscriptions = new HashMap<>();
    private @Nullable ConfigurableApplicationContext application;

    @AfterEach
    void stop() {
        if (application != null) {
            application.close();
        }
    }

    @TestFactory
    Stream<DynamicTest> onMySql() throws IOException {
        HibernateCases cases = HibernateCases.all();
        // The server's answer is a time past 24 hours, which no LocalTime holds.
        cases.queries.keySet().removeIf(name -> name.contains("opensAt + 30 second"));
        return compare(Product.MYSQL, cases);
    }

    @TestFactory
    Stream<DynamicTest> onMariaDbWhereJvmAndJdbcTimeZonesDiffer() {
        return compare(
                Product.MARIADB,
                HibernateCases.ofTimes(),
                "spring.jpa.properties.hibernate.jdbc.time_zone=Asia/Kolkata");
    }

    private Stream<DynamicTest> compare(Product product, HibernateCases cases, String... properties) {
        application = Applications.onH2(
                Applications.withJpa(StandIns.class)
                        .properties(properties)
                        .properties(
                                "spring.datasource.url=" + BinlogSite.newDatabase(product),
                                "spring.datasource.username=sa"),
                "sample,animal,seat,ticket,draft,note,poster");
        EntityManagerFactory entities = application.getBean(EntityManagerFactory.class);
        JdbcTemplate jdbc = application.getBean(JdbcTemplate.class);
        Rowcast rowcast = application.getBean(Rowcast.class);
        Map<String, Mirror<Object>> mirrors = new LinkedHashMap<>();
        Map<String, RuntimeException> refusals = new HashMap<>();
        cases.queries.forEach((name, query) -> {
            mirrors.put(name, new Mirror<>());
            try {
                LiveQuery<Object> live = LiveQuery.of(query.apply(entities.getCriteriaBuilder()))
                        .withSnapshot()
                        .map(row -> row);
                subscriptions.put(name, rowcast.subscribe(live, mirrors.get(name)));
            } catch (RuntimeException refusal) {
                refusals.put(name, refusal);
            }
        });
        HibernateCases.write(
                entities,
                sql -> jdbc.batchUpdate(
                        sql.replace("title || 'S'", "concat(title, 'S')").split(";", -1)));
        rowcast.sync(Applications.PATIENCE);

        return mirrors.keySet().stream()
                .map(name -> dynamicTest(name, () -> {
                    if (refusals.containsKey(name)) {
                        assertThatThrownBy(
                                () -> cases.expected(name, entities),
                                "%s, which Hibernate cannot run either",
                                refusals.get(name));
                        return;
                    }
                    assertThat(subscriptions.get(name).failure()).isNull();
                    assertThat(mirrors.get(name).rows())
                            .as(subscriptions.get(name).sql())
                            .usingRecursiveFieldByFieldElementComparator(FIELDS)
                            .containsExactlyInAnyOrderElementsOf(cases.expected(name, entities));
                    if (subscriptions.get(name).tier() == Tier.REREAD) {
                        assertThat(subscriptions.get(name).reason()).containsPattern(RARE);
                    }
                }));
    }

    /** MySQL has no intervals and no named enums, which the model asks for. */
    static class StandIns implements HibernatePropertiesCustomizer {

        @Override
        @SuppressWarnings("removal") // Its successor, a service file, would reach every test.
        public void customize(Map<String, Object> properties) {
            TypeContributorList contributors = () -> List.of((types, services) -> {
                JdbcTypeRegistry registry = types.getTypeConfiguration().getJdbcTypeRegistry();
                registry.addDescriptor(SqlTypes.INTERVAL_SECOND, NumericJdbcType.INSTANCE);
                registry.addDescriptor(SqlTypes.NAMED_ENUM, EnumJdbcType.INSTANCE);
            });
            properties.put("hibernate.type_contributors", contributors);
        }
    }
}
