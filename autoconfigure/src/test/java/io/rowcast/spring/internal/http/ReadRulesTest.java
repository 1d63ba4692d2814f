package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.assertProblem;
import static io.rowcast.spring.internal.http.WebApplication.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.engine.Catalog;
import io.rowcast.spring.CallerResolver;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.ReadRule;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.jpa.EntityRules;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.model.Inherited;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import jakarta.persistence.criteria.JoinType;
import jakarta.persistence.criteria.Root;
import jakarta.persistence.criteria.Subquery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Read rules as beans, for Criteria, SQL and HTTP. */
class ReadRulesTest {

    /** The rule of each user. Any other has their own cases. */
    private static final Map<String, Specification<Case>> RULES = new ConcurrentHashMap<>();

    private static final String IDS = "select id from cases";

    private static TestDatabase database;
    private static WebApplication app;

    @BeforeAll
    static void start() {
        database = new TestDatabase();
        database.execute("""
                create type stage as enum ('OPEN', 'SEALED');
                create table team (id bigint primary key, lead text);
                create table seat (id bigint primary key, team_id bigint, member text);
                create table cases (id bigint primary key, owner text, team_id bigint, stage stage default 'OPEN');
                create view all_cases as select * from cases;
                create function case_count() returns bigint stable language sql as 'select count(*) from cases'""");
        app = application();
    }

    @AfterAll
    static void stop() {
        app.close();
        database.close();
    }

    @BeforeEach
    void fill() {
        RULES.clear();
        write("""
                delete from cases; delete from seat; delete from team;
                insert into team values (1, 'ann'), (2, 'bob');
                insert into seat values (1, 2, 'ann');
                insert into cases values (1, 'ann', 1), (2, 'bob', 1), (3, 'bob', 2), (4, 'eve', null);
                insert into cases values (5, 'ann', 1, 'SEALED')""");
    }

    @Test
    void eachFormOfSpecificationGivesWhatHibernateFinds() {
        Map<String, Tier> tiers = new HashMap<>();
        Map<String, Ids> results = new HashMap<>();
        RULES.put("owner", ownedBy("ann"));
        RULES.put("list", (row, query, cb) -> row.get("team").get("id").in(List.of(2L, 3L)));
        RULES.put("all", ReadRule.allRows());
        RULES.put("none", ReadRule.noRows());
        RULES.keySet().forEach(user -> tiers.put(user, Tier.MATCH));
        RULES.put("in", ownedBy("ann").or(inTeamsOf("ann")));
        RULES.put("path", (row, query, cb) -> cb.equal(row.get("team").get("lead"), "ann"));
        RULES.put("exists", (row, query, cb) -> {
            Subquery<Integer> seats = query.subquery(Integer.class);
            Root<Seat> seat = seats.from(Seat.class);
            query.distinct(true).orderBy(cb.asc(row.get("id")));
            return cb.exists(seats.select(cb.literal(1))
                    .where(cb.equal(seat.get("team"), row.get("team")), cb.equal(seat.get("member"), "ann")));
        });
        RULES.keySet().forEach(user -> tiers.putIfAbsent(user, Tier.RETAIN));
        RULES.put(
                "outer",
                ownedBy("eve")
                        .or((row, query, cb) ->
                                cb.equal(row.join("team", JoinType.LEFT).get("lead"), "bob")));
        List<Subscription> subscriptions = new ArrayList<>();
        for (String user : RULES.keySet()) {
            results.put(user, new Ids());
            Subscription subscription = rowcast()
                    .subscribe(
                            LiveQuery.of(Case.class, ReadRule.<Case>allRows())
                                    .as(user(user))
                                    .withSnapshot(),
                            results.get(user)::accept);
            subscriptions.add(subscription);
            assertThat(subscription.tier())
                    .as("%s: %s", user, subscription.reason())
                    .isEqualTo(tiers.getOrDefault(user, Tier.REREAD));
        }

        for (String change : List.of(
                "update cases set owner = 'ann' where id = 2",
                "insert into seat values (2, 1, 'ann'); insert into cases values (6, 'eve', 2)",
                "delete from seat where id = 1; update team set lead = 'bob'",
                "update cases set stage = 'OPEN', team_id = 2")) {
            write(change);
            results.forEach((user, ids) -> assertThat(ids.held)
                    .as("%s after %s", user, change)
                    .containsExactlyInAnyOrderElementsOf(found(user)));
        }
        assertThat(results.get("all").held).hasSize(6);
        subscriptions.forEach(Subscription::close);
    }

    @Test
    void aSubscriptionMustSayForWhomItIs() {
        Ids ids = new Ids();

        assertThatThrownBy(() -> rowcast().subscribe(LiveQuery.sql(IDS), ids::accept))
                .hasMessageContainingAll("ROW_SECURITY", "public.cases has a read rule", "asApplication()");
        assertThatThrownBy(() -> rowcast().subscribe(LiveQuery.sql("select case_count()"), ids::accept))
                .hasMessageContainingAll("ROW_SECURITY", "a function", "read rule");
        try (Subscription all =
                rowcast().subscribe(LiveQuery.sql(IDS).asApplication().withSnapshot(), ids::accept)) {
            write();
            assertThat(all.tier()).isEqualTo(Tier.MATCH);
            assertThat(ids.held).hasSize(5);
        }
    }

    @Test
    void aRuleThatSaysNothingOrThrowsRefuses() {
        RULES.put("unrestricted", Specification.unrestricted());
        RULES.put("typo", (row, query, cb) -> cb.equal(row.get("ownr"), "a secret"));

        assertRefused(IDS, "unrestricted", "bean 'byUser' gave no predicate");
        assertRefused(IDS, "null", "bean 'byUser' gave no predicate");
        assertRefused(IDS, "typo", "it threw");
        assertRefused("select id from all_cases", "ann", "through a view");
    }

    @Test
    void namedQueriesAndAClientsSqlAreHeldToIt() {
        Client bob = app.user("bob");
        String counted = Client.idOf(bob.postSql("select count(*) as n from cases where owner ~ ?", "."));
        try (Events named = bob.follow("/rowcast/live/cases");
                Events count = bob.follow(Client.eventsOf(counted))) {
            assertThat(named.rows()).extracting(row -> row.get("id").intValue()).containsExactlyInAnyOrder(2, 3);
            assertThat(count.rows()).extracting(row -> row.get("n").intValue()).containsExactly(2);

            write("update cases set owner = 'the new owner' where id = 2");

            assertThat(named.next().data()).contains("DELETED").doesNotContain("the new owner");
            assertThat(count.next().data()).contains("\"row\":{\"n\":1}");
        }
        assertProblem(app.anonymous().refused("/rowcast/live/cases"), 403, "anonymous");
    }

    @Test
    void aDurableSubscriptionGetsItsRuleAgainAndAChangedOneDiscardsItsBacklog() {
        for (String user : List.of("ann", "bob")) {
            Ids first = new Ids();
            try (Subscription subscription = rowcast().subscribe(durable(user), first::accept)) {
                write();
                assertThat(first.held).as(subscription.id()).containsExactlyInAnyOrderElementsOf(found(user));
            }
        }
        write("insert into cases values (7, 'ann', 1), (8, 'bob', 1)");
        app.close();
        RULES.put("bob", ownedBy("eve"));
        app = application();

        Ids ann = new Ids();
        Ids bob = new Ids();
        List<Subscription> both = List.of(
                rowcast().subscribe(durable("ann"), ann::accept), rowcast().subscribe(durable("bob"), bob::accept));
        write("insert into cases values (9, 'bob', 1)");
        both.forEach(Subscription::delete);

        assertThat(ann.history).containsExactly("INSERTED 7");
        assertThat(bob.history).containsExactly("RESET", "INSERTED 4");
    }

    @Test
    void aRuleThatCouldNotBeEnforcedFailsTheStart() throws SQLException {
        Catalog catalog;
        try (Connection connection = database.connect()) {
            catalog = Catalog.read(connection);
        }
        Map.of(
                        String.class, "is not an entity",
                        Inherited.Dog.class, "belongs to " + Inherited.Animal.class.getName(),
                        Inherited.Vehicle.class, "is spread over",
                        Inherited.Profile.class, "is spread over",
                        Inherited.Animal.class, "no table 'animal'",
                        CaseView.class, "view",
                        CaseAgain.class, "has a rule of " + Case.class.getName())
                .forEach((entity, problem) -> {
                    StaticListableBeanFactory beans = new StaticListableBeanFactory();
                    beans.addBean("entities", app.bean(EntityManagerFactory.class));
                    beans.addBean("first", ReadRule.of(Case.class, caller -> ReadRule.allRows()));
                    beans.addBean("wrong", ReadRule.of(entity, caller -> ReadRule.allRows()));
                    assertThatThrownBy(() -> new EntityRules(beans, catalog))
                            .isInstanceOf(SetupException.class)
                            .hasMessageContainingAll("'wrong'", problem);
                });
    }

    private static WebApplication application() {
        return WebApplication.start(
                new SpringApplicationBuilder(Rules.class),
                database,
                "spring.data.jpa.repositories.enabled=false",
                "rowcast.source.tables=cases,team,seat",
                "rowcast.http.enabled=true",
                "rowcast.http.allow-sql=true",
                "rowcast.http.allow-anonymous=true",
                "rowcast.http.queries.cases=select id, owner from cases");
    }

    private static Rowcast rowcast() {
        return app.bean(Rowcast.class);
    }

    private static void write(String... transactions) {
        database.execute(transactions);
        rowcast().sync(PATIENCE);
    }

    private static Caller user(String name) {
        return new Caller(null, Map.of("app.user", name));
    }

    private static LiveQuery<Row> durable(String user) {
        return LiveQuery.sql(IDS).as(user(user)).withSnapshot().durable(user);
    }

    private static void assertRefused(String sql, String user, String reason) {
        assertThatThrownBy(() -> rowcast().subscribe(LiveQuery.sql(sql).as(user(user)), batch -> {}))
                .hasMessageContainingAll("ACCESS_DENIED", "public.cases", reason)
                .hasMessageNotContaining("a secret");
    }

    /** By running the user's rules as a query. */
    private static List<Long> found(String user) {
        return app.bean(EntityManagerFactory.class).callInTransaction(entities -> {
            var cb = entities.getCriteriaBuilder();
            var query = cb.createQuery(Long.class);
            Root<Case> row = query.from(Case.class);
            query.select(row.get("id")).where(ruleOf(user).and(unsealed()).toPredicate(row, query, cb));
            return entities.createQuery(query).getResultList();
        });
    }

    private static Specification<Case> ruleOf(String user) {
        return user.equals("null") ? null : RULES.getOrDefault(user, ownedBy(user));
    }

    private static Specification<Case> ownedBy(String user) {
        return (row, query, cb) -> cb.equal(row.get("owner"), user);
    }

    private static Specification<Case> unsealed() {
        return (row, query, cb) -> cb.notEqual(row.get("stage"), Stage.SEALED);
    }

    private static Specification<Case> inTeamsOf(String user) {
        return (row, query, cb) -> {
            Subquery<Long> teams = query.subquery(Long.class);
            Root<Seat> seat = teams.from(Seat.class);
            teams.select(seat.get("team").get("id")).where(cb.equal(seat.get("member"), user));
            return row.get("team").get("id").in(teams);
        };
    }

    private static final class Ids {
        final List<Long> held = new CopyOnWriteArrayList<>();
        final List<String> history = new CopyOnWriteArrayList<>();

        void accept(ChangeBatch<?> batch) {
            for (Change<?> change : batch.changes()) {
                Long id =
                        change.kind() == Change.Kind.RESET ? null : change.key().get("id", Long.class);
                history.add(change.kind() + (id == null ? "" : " " + id));
                switch (change.kind()) {
                    case RESET -> held.clear();
                    case INSERTED -> held.add(id);
                    case DELETED -> held.remove(id);
                    default -> {}
                }
            }
        }
    }

    static class Rules {

        @Bean
        ReadRule<Case> byUser() {
            return ReadRule.of(Case.class, caller -> ruleOf(caller.settings().get("app.user")));
        }

        @Bean
        ReadRule<Case> neverSealed() {
            return ReadRule.of(Case.class, caller -> unsealed());
        }

        @Bean
        CallerResolver principals() {
            return request -> user(request.getUserPrincipal().getName());
        }

        @Bean
        PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(Stream.of(
                            Case.class,
                            CaseAgain.class,
                            CaseView.class,
                            Team.class,
                            Seat.class,
                            Inherited.Animal.class,
                            Inherited.Dog.class,
                            Inherited.Vehicle.class,
                            Inherited.Truck.class,
                            Inherited.Profile.class)
                    .map(Class::getName)
                    .toArray(String[]::new));
        }
    }

    enum Stage {
        OPEN,
        SEALED
    }

    @Entity(name = "Cases")
    static class Case {
        @Id
        Long id;

        String owner;

        @ManyToOne(fetch = FetchType.LAZY)
        Team team;

        @Enumerated(EnumType.STRING)
        @JdbcTypeCode(SqlTypes.NAMED_ENUM)
        Stage stage;
    }

    @Entity(name = "CaseAgain")
    @Table(name = "cases")
    static class CaseAgain {
        @Id
        Long id;
    }

    @Entity(name = "CaseView")
    @Table(name = "all_cases")
    static class CaseView {
        @Id
        Long id;
    }

    @Entity(name = "Team")
    static class Team {
        @Id
        Long id;

        String lead;
    }

    @Entity(name = "Seat")
    static class Seat {
        @Id
        Long id;

        @ManyToOne(fetch = FetchType.LAZY)
        Team team;

        String member;
    }
}
