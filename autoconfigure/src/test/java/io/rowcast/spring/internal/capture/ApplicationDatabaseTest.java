package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.DriverManager;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** On a server that asks for the password, wherever the application keeps it. */
@ExtendWith(OutputCaptureExtension.class)
class ApplicationDatabaseTest {

    private static final String PASSWORD = "s3cret-word";

    private static ThrowawayPostgres server;

    @BeforeAll
    static void startServer() {
        server = ThrowawayPostgres.start(Map.of());
        server.execute("postgres", "create role app login superuser password '" + PASSWORD + "'");
        server.execute("postgres", """
                do $$ begin
                  execute format('copy (values (%L), (%L)) to %L', 'host all postgres 127.0.0.1/32 trust',
                      'host all app 127.0.0.1/32 scram-sha-256', current_setting('hba_file'));
                end $$;
                select pg_reload_conf()""");
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "url=URL username=app password=PASSWORD hikari.schema=shop",
                "url=URL?user=app&password=PASSWORD&sslmode=disable&currentSchema=shop",
                "url=URL_absent hikari.jdbc-url=URL hikari.username=app hikari.password=PASSWORD hikari.schema=shop"
                        + " hikari.auto-commit=false",
                "url=URL?currentSchema=shop hikari.data-source-properties.user=app"
                        + " hikari.data-source-properties.password=PASSWORD",
                "url=URL?currentSchema=shop username=app password=PASSWORD"
                        + " type=org.springframework.jdbc.datasource.SimpleDriverDataSource"
            })
    void connectsAsTheDataSourceDoes(String settings, CapturedOutput log) throws Exception {
        try (TestDatabase database = shop()) {
            String filled = settings.replace("URL", database.urlWithoutUser()).replace("PASSWORD", PASSWORD);
            String[] properties = Stream.concat(
                            Stream.of(filled.split(" ")).map(setting -> "spring.datasource." + setting),
                            Stream.of("rowcast.source.tables=item"))
                    .toArray(String[]::new);
            RecordingSubscribers subscribers = new RecordingSubscribers();
            database.capture(subscribers, properties);

            assertCaptured(database, subscribers);
        }
        assertThat(log).doesNotContain(PASSWORD);
    }

    @Test
    void connectsWithConnectionDetails() throws Exception {
        try (TestDatabase database = shop()) {
            JdbcConnectionDetails details = new JdbcConnectionDetails() {
                @Override
                public String getUsername() {
                    return "app";
                }

                @Override
                public String getPassword() {
                    return PASSWORD;
                }

                @Override
                public String getJdbcUrl() {
                    return database.urlWithoutUser();
                }
            };
            RecordingSubscribers subscribers = new RecordingSubscribers();
            database.start(
                    TestDatabase.capturing(subscribers)
                            .initializers(context -> context.getBeanFactory().registerSingleton("details", details)),
                    "spring.datasource.url=",
                    "rowcast.source.tables=shop.item");

            assertCaptured(database, subscribers);
        }
    }

    @Test
    void serverRefusesAWrongPassword() {
        assertThatThrownBy(() -> DriverManager.getConnection(
                        server.url("postgres").replace("user=postgres", "user=app&password=wrong")))
                .hasMessageContaining("password authentication failed");
    }

    private static TestDatabase shop() {
        TestDatabase database = new TestDatabase(server);
        database.execute("create schema shop; create table shop.item (id int primary key)");
        return database;
    }

    private static void assertCaptured(TestDatabase database, RecordingSubscribers subscribers) throws Exception {
        database.execute("insert into shop.item values (1)");
        assertThat(subscribers.next().summary()).containsExactly("INSERT shop.item");
    }
}
