package io.rowcast.spring.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.listeners.SettableClock;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/** The database in a folder, and the application that runs on it, first under one release and then under a later one. */
final class Shop implements AutoCloseable {

    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final LiveQuery<Row> SCRAP = LiveQuery.sql("select id from scrap").withSnapshot();
    static final LiveQuery<Row> FLOOD = LiveQuery.sql("select * from bulk");
    static final String CLIENT =
            "{\"query\": \"names\", \"params\": {\"least\": 2}, \"durable\": true, \"id\": \"mine\"}";

    final JdbcTemplate jdbc;
    final Consumers consumers;
    final SettableClock clock = new SettableClock();
    final Jobs jobs = new Jobs();

    private final ThrowawayPostgres server;
    private final SingleConnectionDataSource connection;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private ConfigurableApplicationContext application;

    Shop(Path data) throws IOException {
        // The last two keep the log small enough to check in.
        server = ThrowawayPostgres.embeddedIn(data, Map.of("wal_recycle", "off", "full_page_writes", "off"));
        connection = new SingleConnectionDataSource(server.url("postgres"), true);
        jdbc = new JdbcTemplate(connection);
        consumers = new Consumers(jdbc);
    }

    /** Each archive has its own, since the tests share a broker. */
    static String topic(Path archive) {
        return "stored-" + archive.getFileName();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    void start() {
        application = new SpringApplicationBuilder(Web.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .initializers((GenericApplicationContext context) -> {
                    context.registerBean(Jobs.class, () -> jobs);
                    context.registerBean(Clock.class, () -> clock);
                })
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "logging.level.root=warn",
                        "spring.datasource.url=" + server.url("postgres"),
                        // State is kept for one time zone, which would otherwise be the JVM's.
                        "spring.datasource.hikari.connection-init-sql=set time zone 'Europe/Oslo'",
                        "spring.datasource.hikari.minimum-idle=1",
                        "spring.data.jpa.repositories.enabled=false",
                        "spring.flyway.enabled=false",
                        "spring.liquibase.enabled=false",
                        "spring.kafka.bootstrap-servers="
                                + ThrowawayKafka.shared().bootstrapServers(),
                        "rowcast.source.name=shop",
                        "rowcast.source.tables=customer,orders,cells,tag,bulk,scrap,tick,ticket,member",
                        "rowcast.store.shards=2",
                        "rowcast.retained.max-size=1MB",
                        // The default follows the heap, and other limits restart a subscription past its quota.
                        "rowcast.retained.max-total-size=64MB",
                        "rowcast.delivery.quota=500KB",
                        "rowcast.delivery.max-attempts=1",
                        "rowcast.http.enabled=true",
                        "rowcast.http.queries.names=select id, name from customer where id >= :least")
                .run();
    }

    void stop() {
        if (application != null) {
            application.close();
        }
    }

    Rowcast rowcast() {
        return application.getBean(Rowcast.class);
    }

    DurableSubscriptions operator() {
        return application.getBean(DurableSubscriptions.class);
    }

    DurableSubscriptions.Status status(String id) {
        return operator().find(id).orElseThrow();
    }

    Subscription claim(String id, LiveQuery<Row> query) {
        return rowcast().subscribe(query.durable(id), consumers::take);
    }

    /** Commits each, and waits until all is delivered. */
    void write(String... transactions) {
        Stream.of(transactions).forEach(jdbc::execute);
        rowcast().sync(PATIENCE);
    }

    /** Returns the status. */
    int post(String path, String json) throws IOException, InterruptedException {
        HttpRequest.Builder request = request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json));
        return http.send(request.build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    /** The id and data lines of the client's next events. The headers are names and values. */
    List<String> events(int count, String... headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = request("/mine/events").header("Accept", "text/event-stream");
        HttpResponse<Stream<String>> answer = http.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofLines());
        try (Stream<String> lines = answer.body()) {
            assertThat(answer.statusCode()).isEqualTo(200);
            return lines.filter(line -> line.startsWith("id: ") || line.startsWith("data: "))
                    .limit(2L * count)
                    .toList();
        }
    }

    private HttpRequest.Builder request(String path) {
        String port = application.getEnvironment().getProperty("local.server.port");
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/rowcast/subscriptions" + path))
                .timeout(PATIENCE)
                .header(
                        "Authorization",
                        "Basic " + HttpHeaders.encodeBasicAuth("ann", "secret", StandardCharsets.UTF_8));
    }

    @Override
    public void close() {
        stop();
        connection.destroy();
        server.close();
    }

    static class Jobs {
        final List<String> done = new CopyOnWriteArrayList<>();
        volatile boolean refusesJobTwo;

        @Subscribe(id = "jobs", sql = "select * from job")
        void on(Change<Row> change) {
            if (refusesJobTwo && change.key().get("id").equals(2)) {
                throw new IllegalStateException();
            }
            done.add(change.kind() + " " + change.row().get("id") + " "
                    + change.row().get("step"));
        }
    }

    @EnableAutoConfiguration(exclude = HibernateJpaAutoConfiguration.class)
    static class Web {
        @Bean
        SecurityFilterChain passwords(HttpSecurity http) {
            return http.csrf(AbstractHttpConfigurer::disable)
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        UserDetailsService ann() {
            return name -> User.withUsername(name).password("{noop}secret").build();
        }
    }
}
