package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.RowcastException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each expression, on one row at a time: the type, the value, and whether it raises. */
class H2ExpressionsTest {

    private static final int ROWS = 6;
    private static final int EXPRESSIONS = 250;
    private static final String RAISES = "raises";

    private final H2Oracle oracle = new H2Oracle();

    static Stream<Arguments> seeds() {
        return IntStream.range(0, Integer.getInteger("rowcast.seeds", 6))
                .mapToObj(seed -> Arguments.of(seed, H2Oracle.MODES.get(seed % H2Oracle.MODES.size())));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomExpressionsGiveWhatH2Does(int seed, String mode) throws SQLException {
        H2Generator generator = new H2Generator(seed, mode);
        try (Connection h2 = H2Oracle.open(H2Oracle.url(";TIME ZONE=Europe/Berlin;MODE=" + mode), generator.schema());
                Statement statement = h2.createStatement()) {
            Catalog catalog = Catalog.read(h2);
            for (int id = 0; id < ROWS; id++) {
                statement.execute("insert into item values (" + id + ", " + generator.row() + ")");
            }
            List<RowChange> rows = H2Oracle.inserts(h2, catalog.table("item"));
            SubscriptionEngine engine = new SubscriptionEngine(catalog);
            List<String> differences = new ArrayList<>();
            int matched = 0;
            for (int i = 0; i < EXPRESSIONS; i++) {
                Query query = generator.value();
                try {
                    for (int id = 0; id < ROWS; id++) {
                        Object ours = ofEngine(engine, query, rows.get(id), i * ROWS + id + 1);
                        Object theirs = ofDatabase(h2, query, id);
                        if (!Objects.deepEquals(ours, theirs) && !mayStopEarly(query, ours, theirs)) {
                            differences.add(
                                    query + " " + query.binds() + " is " + shown(ours) + ", not " + shown(theirs));
                            break;
                        }
                    }
                    matched++;
                } catch (RowcastException refusal) {
                    assertThat(refusal.code())
                            .as("%s: %s", query, refusal.detail())
                            .isEqualTo("NEEDS_REREAD");
                }
            }
            assertThat(differences).isEmpty();
            assertThat(matched).isGreaterThan(EXPRESSIONS * 2 / 3);
        }
    }

    /** SQL leaves open whether an operand is worked out when another decides the answer, as a NULL may. */
    private static boolean mayStopEarly(Query query, @Nullable Object ours, @Nullable Object theirs) {
        boolean chooses = Pattern.compile(" and | or |case |coalesce|distinct from")
                .matcher(query.sql())
                .find();
        return RAISES.equals(ours) ? theirs == null || chooses : RAISES.equals(theirs) && chooses;
    }

    private static @Nullable Object ofEngine(SubscriptionEngine engine, Query query, RowChange row, int position) {
        engine.register(Request.of("q", query).withId("q"));
        Outcome outcome = engine.dispatch(Transaction.of("0/" + position, row));
        engine.unregister("q");
        return outcome.failures().isEmpty()
                ? outcome.batches().get(0).changes().get(0).row().get(0)
                : RAISES;
    }

    private @Nullable Object ofDatabase(Connection h2, Query query, int id) {
        Query ofRow = Query.of(query.sql() + " where id = " + id, query.binds().toArray());
        try (PreparedStatement statement = oracle.prepare(h2, ofRow);
                ResultSet row = statement.executeQuery()) {
            row.next();
            return oracle.cell(row, 1);
        } catch (SQLException e) {
            return e.getSQLState().startsWith("22") ? RAISES : e.getMessage();
        }
    }

    private static String shown(@Nullable Object value) {
        return value == null ? "null" : value.getClass().getSimpleName() + " <" + value + ">";
    }
}
