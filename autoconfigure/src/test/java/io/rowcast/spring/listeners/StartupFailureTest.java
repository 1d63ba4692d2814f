package io.rowcast.spring.listeners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.Catalog;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.autoconfigure.RowcastSubscribersAutoConfiguration;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.model.Customer;
import io.rowcast.spring.model.Inherited;
import io.rowcast.spring.model.Purchase;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ProxyType;
import org.springframework.context.annotation.Proxyable;
import org.springframework.context.annotation.Scope;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.samples.Clinic;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** Each wrong declaration runs in a small context of its own, under one parent that has the entities. */
class StartupFailureTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static final String BOX = "create table box (id int primary key, side int, sizes text[],"
            + " area int generated always as (side * side) stored,"
            + " growth float8 generated always as (exp(side)) stored)";
    private static final String ANY = "select id from customer";
    private static final ApplicationContextRunner RUNNER = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(RowcastSubscribersAutoConfiguration.class));
    private static ConfigurableApplicationContext parent;
    private static Catalog catalog;

    @BeforeAll
    static void start() throws SQLException {
        parent = DATABASE.start(Applications.withJpa());
        DATABASE.execute(BOX);
        try (Connection connection = DATABASE.connect()) {
            catalog = Catalog.read(connection);
        }
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    static Stream<Class<?>> wrongBeans() {
        return Stream.of(StartupFailureTest.class.getDeclaredClasses())
                .filter(type -> type.isAnnotationPresent(Fails.class));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("wrongBeans")
    void failureNamesTheBeanTheMethodAndTheCause(Class<?> bean) {
        Fails expected = bean.getAnnotation(Fails.class);
        RUNNER.withParent(parent)
                .withUserConfiguration(Proxies.class)
                .withBean("wrong", bean)
                .run(context -> assertThatThrownBy(() -> plan(context.getBean(Subscribers.class)), bean.getSimpleName())
                        .hasMessageStartingWith(expected.code() + ": subscription '")
                        .hasMessageContaining(
                                bean.isAnnotationPresent(Subscribe.class)
                                        ? "(bean 'wrong')"
                                        : "(bean 'wrong', method StartupFailureTest." + bean.getSimpleName() + "#on)")
                        .message()
                        .containsIgnoringCase(expected.cause())
                        .doesNotContain("s3cret"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void failedStartIsExplainedAndLeavesNoSlot(CapturedOutput output) {
        assertThatThrownBy(() -> DATABASE.start(Applications.withoutJpa(Aggregate.class)))
                .hasStackTraceContaining("NEEDS_REREAD");

        assertThat(output).contains("APPLICATION FAILED TO START", "Aggregate#on", "allowReread = true");
        assertThat(DATABASE.slot("slot_name")).isEmpty();
    }

    @Test
    void generatedColumnThatTheEngineComputesNeedsNoReread() {
        try (TestDatabase own = new TestDatabase()) {
            own.execute(BOX);
            Areas areas = own.start(Applications.withoutJpa(Areas.class)).getBean(Areas.class);
            own.execute("insert into box values (1, 3)", "update box set side = 4", "update box set side = 1");

            Applications.eventually(
                    () -> assertThat(areas.seen).containsExactly("INSERTED 9", "UPDATED 16", "DELETED 16"));
        }
    }

    @Test
    void declarationUnderSpringsOwnPackageIsNotOverlooked() {
        RUNNER.withBean(Clinic.class)
                .run(context ->
                        assertThat(context.getBean(Subscribers.class).isEmpty()).isFalse());
    }

    @Test
    void switchedOffThereAreNoSubscribers() {
        RUNNER.withPropertyValues("rowcast.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(Subscribers.class))
                .run(context -> Applications.assertRefused(
                        () -> context.getBean(Rowcast.class).sync(Duration.ZERO), "UNAVAILABLE", "rowcast.enabled"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "delivery.threads",
                "delivery.max-threads",
                "delivery.batch-size",
                "delivery.retry-delay",
                "delivery.max-retry-delay",
                "delivery.backlog-size",
                "delivery.backlog-heap",
                "delivery.backlog-disk",
                "reads.connections",
                "reads.timeout",
                "reads.start-timeout",
                "reads.idle-timeout",
                "reads.min-interval",
                "reads.refresh-interval",
                "reads.rules-interval",
                "reads.rules-max-age",
                "reads.max-rows",
                "reads.max-size",
                "reads.max-total-size"
            })
    void zeroIsRefusedFor(String property) {
        RUNNER.withPropertyValues("rowcast." + property + "=0")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageStartingWith("rowcast." + property + " must"));
    }

    private static void plan(Subscribers subscribers) {
        DirectConnections connections = new DirectConnections(DATABASE.url(), Properties::new);
        try {
            subscribers.plan(new SourceDatabase("test", catalog, connections, false));
        } finally {
            subscribers.stop(Duration.ZERO);
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Fails {
        String code() default "INVALID_DECLARATION";

        String cause();
    }

    @EnableTransactionManagement
    static class Proxies {}

    static class Areas {

        final List<String> seen = new CopyOnWriteArrayList<>();

        @Subscribe(sql = "select area from box where area > 5")
        void on(Change<Integer> change) {
            seen.add(change.kind() + " " + change.row());
        }
    }

    record Box(int id, int colour) {}

    record Sizes(List<Integer> sizes) {}

    @Fails(cause = "one parameter")
    static class WrongParameter {
        @Subscribe(sql = ANY)
        void on(Row row) {}
    }

    @Fails(cause = "returns void")
    static class ReturnsAValue {
        @Subscribe(sql = ANY)
        boolean on(Change<Row> change) {
            return true;
        }
    }

    @Fails(cause = "@Async")
    static class Asynchronous {
        @Async
        @Subscribe(sql = ANY)
        void on(Change<Row> change) {}
    }

    @Scope("prototype")
    @Fails(cause = "singleton")
    static class Prototype {
        @Subscribe(sql = ANY)
        void on(Change<Row> change) {}
    }

    @Transactional
    @Fails(cause = "private or final")
    static class PrivateBehindProxy {
        @Subscribe(sql = ANY)
        private void on(Change<Row> change) {}
    }

    @Proxyable(ProxyType.INTERFACES)
    @Fails(cause = "JDK proxy")
    static class AbsentFromInterface implements Runnable {
        @Subscribe(sql = ANY)
        public void on(Change<Row> change) {}

        @Override
        @Transactional
        public void run() {}
    }

    @Fails(cause = "exactly one of")
    static class TwoQueries {
        @Subscribe(sql = ANY, jpql = "from Customer")
        void on(Change<Row> change) {}
    }

    @Fails(cause = "at least one kind")
    static class NoKinds {
        @Subscribe(
                sql = ANY,
                on = {})
        void on(Change<Row> change) {}
    }

    @Subscribe
    @Fails(cause = "must be a Specification")
    static class BeanIsNoQuery {}

    @Fails(cause = "no method paid()")
    static class MissingCriteria {
        @Subscribe(criteria = "paid")
        void on(Change<Row> change) {}
    }

    @Fails(cause = "names no entity")
    static class NoEntity {
        @Subscribe(criteria = "all")
        void on(Change<Row> change) {}

        Specification<String> all() {
            return Specification.unrestricted();
        }
    }

    @Fails(code = "DUPLICATE_ID", cause = "#first has the same id")
    static class SameId {
        @Subscribe(id = "same", sql = ANY)
        void first(Change<Row> change) {}

        @Subscribe(id = "same", sql = ANY)
        void on(Change<Row> change) {}
    }

    @Fails(code = "UNKNOWN_COLUMN", cause = "sid")
    static class UnknownColumn {
        @Subscribe(sql = "select id from box where sid = 1")
        void on(Change<Row> change) {}
    }

    @Fails(code = "INVALID_QUERY", cause = "stat")
    static class UnknownAttribute {
        @Subscribe(jpql = "from Purchase p where p.stat = 1")
        void on(Change<Row> change) {}
    }

    @Fails(code = "INVALID_QUERY", cause = "select")
    static class NotASelect {
        @Subscribe(jpql = "delete from Customer")
        void on(Change<Row> change) {}
    }

    @Fails(code = "INVALID_QUERY", cause = "no.such.property")
    static class UnresolvedBind {
        @Subscribe(sql = ANY + " where id = ?", binds = "${no.such.property}")
        void on(Change<Row> change) {}
    }

    @Fails(code = "WRONG_BINDS", cause = "takes 1 bind, but was given 0")
    static class MissingBind {
        @Subscribe(jpql = "from Purchase where status = :status")
        void on(Change<Row> change) {}
    }

    @Fails(code = "WRONG_BINDS", cause = "bind 1 cannot be read as")
    static class UnreadableBind {
        @Subscribe(jpql = "from Purchase where status = :status", binds = "s3cret")
        void on(Change<Row> change) {}
    }

    @Fails(code = "INVALID_DECLARATION", cause = "limit in their text")
    static class LimitBesideSql {
        @Subscribe(sql = ANY, limit = 3)
        void on(Change<Row> change) {}
    }

    @Fails(code = "INVALID_DECLARATION", cause = "limit must be positive")
    static class LimitOfNothing {
        @Subscribe(criteria = "any", limit = 0)
        void on(Change<Row> change) {}
    }

    @Fails(code = "NEEDS_REREAD", cause = "bit_or")
    static class Aggregate {
        @Subscribe(sql = "select bit_or(id) from customer")
        void on(Change<Long> change) {}
    }

    @Fails(code = "NEEDS_REREAD", cause = "growth")
    static class GeneratedColumn {
        @Subscribe(sql = "select * from box")
        void on(Change<Row> change) {}
    }

    @Fails(code = "NEEDS_REREAD", cause = "join customer")
    static class JoinWithoutEquality {
        @Subscribe(jpql = "select p from Purchase p join Customer c on c.id < p.id")
        void on(Change<Purchase> change) {}
    }

    @Fails(code = "WRONG_ROW_TYPE", cause = "cannot proxy")
    static class FinalTarget {
        @Subscribe(jpql = "from Stamp")
        void on(Change<?> change) {}
    }

    @Fails(code = "WRONG_ROW_TYPE", cause = "@Lob")
    static class LargeObject {
        @Subscribe(jpql = "from Scan")
        void on(Change<Inherited.Scan> change) {}
    }

    @Fails(code = "WRONG_ROW_TYPE", cause = "which is not a io.rowcast.spring.model.Customer")
    static class OtherEntity {
        @Subscribe(jpql = "from Purchase")
        void on(Change<Customer> change) {}
    }

    @Fails(code = "WRONG_ROW_TYPE", cause = "needs a column named 'code'")
    static class EntityLacksColumn {
        @Subscribe(sql = ANY)
        void on(Change<Customer> change) {}
    }

    @Fails(code = "WRONG_ROW_TYPE", cause = "attribute 'id' cannot be read from")
    static class EntityColumnOfOtherType {
        @Subscribe(sql = "select code as id, code from customer")
        void on(Change<Customer> change) {}
    }

    @Fails(code = "WRONG_ROW_TYPE", cause = "component 'colour'")
    static class RecordLacksColumn {
        @Subscribe(sql = "select id, side from box")
        void on(Change<Box> change) {}
    }

    @Fails(code = "WRONG_ROW_TYPE", cause = "is a java.util.List<java.lang.Integer>")
    static class ComponentOfOtherType {
        @Subscribe(sql = "select id, sizes from box")
        void on(Change<Sizes> change) {}
    }

    @Fails(code = "WRONG_ROW_TYPE", cause = "which is not a java.lang.Long")
    static class ScalarForTwoColumns {
        @Subscribe(sql = "select id, side from box")
        void on(Change<Long> change) {}
    }
}
