package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.Client.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rowcast.spring.autoconfigure.RowcastCallersAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastHttpAutoConfiguration;
import io.rowcast.spring.autoconfigure.RowcastSubscribersAutoConfiguration;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.live.Feeds;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;

/** What is there, and what is refused, as an application starts and stops. */
class HttpStartupTest {

    private static final String TABLES =
            "create table orders (id int primary key, region text); create table notes (id int primary key)";

    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    RowcastSubscribersAutoConfiguration.class,
                    RowcastCallersAutoConfiguration.class,
                    RowcastHttpAutoConfiguration.class))
            .withPropertyValues("rowcast.http.enabled=true");

    @ParameterizedTest
    @ValueSource(strings = {"org.springframework.web.servlet", "tools.jackson"})
    void applicationStartsWithoutAnOptionalLibrary(String library) {
        runner.withClassLoader(new FilteredClassLoader(library))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(EventStreams.class));
    }

    @Test
    void routesDoNotNeedTomcat() {
        runner.withClassLoader(new FilteredClassLoader("org.springframework.boot.tomcat"))
                .run(context -> assertThat(context)
                        .hasSingleBean(SubscriptionRoutes.class)
                        .doesNotHaveBean("rowcastHangUpValve"));
    }

    @ParameterizedTest
    @CsvSource({"idle-timeout, 0s", "max-subscriptions-per-caller, 0", "max-request-size, 2GB", "queries.blank, ''"})
    void badSettingIsNamed(String property, String value) {
        runner.withPropertyValues("rowcast.http." + property + "=" + value)
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(property));
    }

    @ParameterizedTest
    @CsvSource({
        "role=none, rowcast.security.role",
        "settings.user_id=sub, needs a name with a dot",
        "settings[app.user_id]=, app.user_id must name a claim"
    })
    void badSecuritySettingIsNamed(String property, String cause) {
        runner.withPropertyValues("rowcast.security." + property)
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(cause));
    }

    @Test
    void wrongNamedQueryFailsTheStart() {
        try (TestDatabase database = new TestDatabase()) {
            database.execute(TABLES);
            Throwable failure = catchThrowable(() -> WebApplication.serving(
                    database,
                    "logging.level.org.springframework.boot.diagnostics=off",
                    "rowcast.source.tables=orders",
                    "rowcast.http.queries.all-notes=select * from notes where id > :least"));

            assertThat(TestDatabase.analyse(failure).getDescription())
                    .contains("NOT_WATCHED", "rowcast.http.queries.all-notes", "notes");
        }
    }

    @Test
    void namedQueriesAreCheckedWithoutValuesAndNeedCapture() {
        try (TestDatabase database = new TestDatabase()) {
            database.execute(TABLES);
            try (WebApplication application = WebApplication.serving(
                    database,
                    "rowcast.source.tables=orders",
                    "rowcast.http.queries.first=select * from orders where region = :region order by id limit :rows",
                    "rowcast.http.queries.sum=select * from orders where id = :a + :b")) {
                Feeds feeds = application.bean(Feeds.class);
                Map.of(
                                "select * form orders", "INVALID_SQL",
                                "select regoin from orders where id = :id", "UNKNOWN_COLUMN",
                                "select * from orders where id = ?", "WRONG_BINDS")
                        .forEach((sql, code) -> assertThat(catchThrowable(
                                        new NamedQueryCheck(NamedQuery.read(Map.of("wrong", sql)), feeds)::start))
                                .hasMessageStartingWith(code + ": rowcast.http.queries.wrong"));
                Client user = application.newUser();
                user.subscribe("{\"query\": \"sum\", \"params\": {\"a\": 1, \"b\": 2}}");
                Events events = user.follow("/rowcast/live/first?region=eu&rows=5");
                assertThat(events.changes()).containsExactly("RESET");

                application.bean(CaptureLifecycle.class).stop();

                assertThat(events.rest()).isEmpty();
                assertProblem(user.refused("/rowcast/live/first?region=eu&rows=5"), 503, "stopped");
            }
        }
    }
}
