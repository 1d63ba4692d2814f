package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** As {@link HibernateAgreementTest}, on Boot's embedded H2. */
class H2HibernateAgreementTest {

    /** The engine holds an instant, without the offset that H2 stores with it. */
    private static final RecursiveComparisonConfiguration FIELDS = HibernateCases.fieldByField()
            .withEqualsForType(OffsetDateTime::isEqual, OffsetDateTime.class)
            .withEqualsForType(ZonedDateTime::isEqual, ZonedDateTime.class)
            .build();

    /** The cases that may be left to the database: docs/h2.md lists what the engine keeps. */
    private static final Pattern RARE = Pattern.compile(
            "offsetTime|pause|extras|tags|scores|holidays|palette|s\\.size\\."
                    + "|_length|pad\\(|overlay|repeat|ascii|chr|bitand|LocalTime|second\\(|week|epoch|time from|opensAt \\+"
                    + "|(day|trunc)\\(s.placedAt|by second|- datetime|nativeEnum <|in \\(\\(|^round|plus duration|array contains");

    private final Map<String, Subscription> subscriptions = new HashMap<>();
    private ConfigurableApplicationContext application;

    @AfterEach
    void stop() {
        application.close();
    }

    @TestFactory
    Stream<DynamicTest> mappingsAndExpressions() throws IOException {
        return compare(HibernateCases.all());
    }

    @TestFactory
    Stream<DynamicTest> jvmAndJdbcTimeZonesDiffer() {
        return compare(HibernateCases.ofTimes(), "spring.jpa.properties.hibernate.jdbc.time_zone=Asia/Kolkata");
    }

    private Stream<DynamicTest> compare(HibernateCases cases, String... properties) {
        application = Applications.onH2(
                Applications.withJpa().properties(properties), "sample,animal,seat,ticket,draft,note,poster");
        EntityManagerFactory entities = application.getBean(EntityManagerFactory.class);
        Rowcast rowcast = application.getBean(Rowcast.class);
        Map<String, Mirror<Object>> mirrors = new LinkedHashMap<>();
        cases.queries.forEach((name, query) -> {
            mirrors.put(name, new Mirror<>());
            LiveQuery<Object> live = LiveQuery.of(query.apply(entities.getCriteriaBuilder()))
                    .withSnapshot()
                    .map(row -> row);
            subscriptions.put(name, rowcast.subscribe(live, mirrors.get(name)));
        });
        HibernateCases.write(entities, application.getBean(JdbcTemplate.class)::execute);
        rowcast.sync(Applications.PATIENCE);

        return mirrors.keySet().stream()
                .map(name -> dynamicTest(name, () -> {
                    assertThat(subscriptions.get(name).failure()).isNull();
                    assertThat(mirrors.get(name).rows())
                            .as(subscriptions.get(name).sql())
                            .usingRecursiveFieldByFieldElementComparator(FIELDS)
                            .containsExactlyInAnyOrderElementsOf(cases.expected(name, entities));
                    if (!RARE.matcher(name).find()) {
                        assertThat(subscriptions.get(name).tier())
                                .as(subscriptions.get(name).reason())
                                .isNotEqualTo(Tier.REREAD);
                        assertThat(mirrors.get(name).rows()).isNotEmpty();
                    }
                }));
    }
}
