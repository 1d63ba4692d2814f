package io.rowcast.spring.internal.http;

import static io.rowcast.spring.internal.http.WebApplication.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The {@code rowcast} endpoint, over HTTP. */
class ActuatorTest {

    private static final String PATH = "/actuator/rowcast";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private Client operator;

    @BeforeEach
    void createTable() {
        database.execute("create table parcel (id int primary key, town text)");
    }

    @Test
    void listsWithoutValuesAndOperatesOnlyWhereItsOwnPropertyAllows() {
        try (WebApplication application = start("management.endpoints.access.default=unrestricted")) {
            Rowcast rowcast = application.bean(Rowcast.class);
            String reread = rowcast.subscribe(LiveQuery.sql("select rank() over (order by id) from parcel"), b -> {})
                    .id();
            String secret = application.anonymous().subscribe("{\"query\": \"all\"}");
            application.anonymous().subscribe("{\"query\": \"all\", \"durable\": true, \"id\": \"hush\"}");
            application.user("ann").subscribe("{\"query\": \"all\", \"durable\": true, \"id\": \"mine\"}");
            database.execute("insert into parcel values (90001, 'Zwolle')");
            rowcast.sync(WebApplication.PATIENCE);

            JsonNode all = get("");
            assertThat(all.toString()).doesNotContain("Zwolle", secret, "hush");
            assertThat(ids(all)).hasSize(5).contains("sorting", "count", reread, "user=ann/mine");
            assertThat(idsByPage()).isEqualTo(ids(all)).isSorted();
            assertThat(ids(get("?failing=true"))).containsExactly("sorting");
            assertThat(named(all, reread).path("tier").asString()).isEqualTo("REREAD");
            assertThat(named(all, reread).path("reason").asString()).isNotBlank();
            assertThat(named(all, "count").path("tier").asString()).isEqualTo("FOLD");
            assertThat(named(all, "stream/").path("index").asString()).isEqualTo("range on id");
            assertThat(named(all, "user=ann/mine").at("/durable/backlogBytes").asLong())
                    .isPositive();

            JsonNode sorting = get("?id=sorting");
            assertThat(Stream.of("sql", "tier", "index", "failure/code", "durable/parked")
                            .map(field -> sorting.at("/subscription/" + field).asString()))
                    .containsExactly("select * from parcel where town = ?", "MATCH", "equality on town", "PARKED", "1");
            assertThat(sorting.at("/parked/0/failure").asString()).isEqualTo(IllegalStateException.class.getName());
            assertThat(sorting.at("/parked/0/key").isNull()).isTrue();
            assertThat(sorting.toString()).doesNotContain("Zwolle");

            assertRefusal(operator.send(operator.request(PATH + "?id=other")), 404, "other");
            assertRefusal(operator.send(operator.request(PATH + "?limit=1001")), 400, "1000");
            assertRefusal(post("sorting", "discard-all", null), 403, "management.endpoint.rowcast.access");
            assertThat(get("?id=sorting").path("parked")).hasSize(1);
        }
    }

    @Test
    void operatesAndShowsValuesWhereBothAreAllowed() {
        try (WebApplication application =
                start("management.endpoint.rowcast.access=unrestricted", "rowcast.operations.show-values=true")) {
            Sorting sorting = application.bean(Sorting.class);
            Rowcast rowcast = application.bean(Rowcast.class);
            database.execute("insert into parcel select n, 'Zwolle' from generate_series(1, 3) n");
            rowcast.sync(WebApplication.PATIENCE);
            JsonNode before = get("?id=sorting");
            assertThat(before.at("/subscription/binds").toString()).isEqualTo("[\"Zwolle\"]");
            assertThat(before.at("/parked/0/row").toString()).isEqualTo("{\"id\":\"1\",\"town\":\"Zwolle\"}");
            String first = before.at("/parked/0/change").asString();
            String second = before.at("/parked/1/change").asString();

            assertRefusal(post("sorting", "discard", null), 400, "discard-all");
            assertRefusal(post("sorting", "discard-all", first), 400, "takes no change");
            assertRefusal(post("sorting", "drop", null), 400, "pause, resume, rebuild");
            assertRefusal(operator.post(PATH, "{}"), 400, "needs an id");
            assertRefusal(post("sorting", "rebuild", null), 409, "NO_SNAPSHOT");
            assertRefusal(post("sorting", "delete", null), 409, "STILL_DECLARED");
            assertThat(post("sorting", "retry", first).body()).isEqualTo("{\"handled\":0}");
            assertThat(post("sorting", "discard", first).body()).isEqualTo("{\"discarded\":1}");
            assertRefusal(post("sorting", "retry", first), 404, "UNKNOWN_CHANGE");
            sorting.jammed = false;
            assertThat(post("sorting", "retry", second).body()).isEqualTo("{\"handled\":1}");
            assertThat(post("sorting", "retry-all", null).body()).isEqualTo("{\"handled\":1}");
            assertThat(sorting.sorted).containsExactly(2, 3);

            Client ann = application.user("ann");
            ann.subscribe("{\"query\": \"all\", \"durable\": true, \"id\": \"mine\"}");
            assertThat(post("user=ann/mine", "pause", null).statusCode()).isEqualTo(200);
            assertThat(post("user=ann/mine", "rebuild", null).statusCode()).isEqualTo(200);
            assertThat(named(get(""), "user=ann/mine").at("/durable/paused").asBoolean())
                    .isTrue();
            try (Events events = ann.follow(Client.eventsOf("mine"))) {
                assertThat(post("user=ann/mine", "resume", null).statusCode()).isEqualTo(200);
                assertThat(events.next().data()).contains("RESET");
            }
            assertThat(post("user=ann/mine", "delete", null).statusCode()).isEqualTo(200);
            eventually(() -> assertThat(ids(get(""))).containsExactly("count", "sorting"));
        }
    }

    private WebApplication start(String... properties) {
        WebApplication application = WebApplication.start(
                WebApplication.withRoutes()
                        .sources(Sorting.class)
                        .properties(
                                "management.endpoints.web.exposure.include=rowcast",
                                "rowcast.delivery.max-attempts=1",
                                "rowcast.subscriptions.count.sql=select count(*) from parcel",
                                "rowcast.http.allow-anonymous=true",
                                "rowcast.http.queries.all=select id from parcel where id > 0"),
                database,
                properties);
        operator = application.user("operator");
        return application;
    }

    private JsonNode get(String query) {
        HttpResponse<String> answer = operator.send(operator.request(PATH + query));
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return Client.json(answer.body());
    }

    private HttpResponse<String> post(String id, String action, String change) {
        String more = change == null ? "" : ", \"change\": \"" + change + "\"";
        return operator.post(PATH, "{\"id\": \"" + id + "\", \"action\": \"" + action + "\"" + more + "}");
    }

    private List<String> idsByPage() {
        List<String> ids = new ArrayList<>();
        JsonNode page = get("?limit=2");
        ids.addAll(ids(page));
        while (page.hasNonNull("next")) {
            assertThat(ids(page)).hasSize(2);
            page = get("?limit=2&after=" + page.get("next").asString());
            ids.addAll(ids(page));
        }
        return ids;
    }

    private static List<String> ids(JsonNode page) {
        return page.path("subscriptions")
                .valueStream()
                .map(one -> one.path("id").asString())
                .toList();
    }

    private static JsonNode named(JsonNode page, String prefix) {
        return page.path("subscriptions")
                .valueStream()
                .filter(one -> one.path("id").asString().startsWith(prefix))
                .findFirst()
                .orElseThrow();
    }

    private static void assertRefusal(HttpResponse<String> answer, int status, String words) {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
        assertThat(answer.body()).contains(words);
    }

    static class Sorting {
        final List<Object> sorted = new CopyOnWriteArrayList<>();
        volatile boolean jammed = true;

        @Subscribe(id = "sorting", sql = "select * from parcel where town = ?", binds = "Zwolle")
        void sort(Change<Row> change) {
            if (jammed) {
                throw new IllegalStateException("no van goes to " + change.row().get("town"));
            }
            sorted.add(change.row().get("id"));
        }
    }
}
