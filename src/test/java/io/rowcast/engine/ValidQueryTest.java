package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.RowcastException;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the server accepts is never called malformed: the engine keeps it, or leaves it to be read again. */
class ValidQueryTest {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();

    @Test
    void isServedOrLeftToTheDatabase() throws Exception {
        String database = POSTGRES.createDatabase();
        POSTGRES.execute(database, ClientSqlTest.resource("client-schema.sql"));
        List<String> queries = Stream.concat(
                        ClientSqlTest.resource("valid-queries.txt").lines(), ClientSqlTest.allowed())
                .toList();
        List<String> faults = new ArrayList<>();
        try (Connection connection = POSTGRES.connect(database)) {
            SubscriptionEngine engine = new SubscriptionEngine(Catalog.read(connection));
            for (String sql : queries) {
                try (PreparedStatement statement = connection.prepareStatement(sql)) {
                    statement.getParameterMetaData();
                    engine.describe(Query.of(sql));
                } catch (SQLException invalid) {
                    faults.add(sql + " -> the server says " + invalid.getMessage());
                } catch (RowcastException refusal) {
                    if (!refusal.code().equals("NEEDS_REREAD")) {
                        faults.add(sql + " -> " + refusal.getMessage());
                    }
                }
            }
        }
        assertThat(String.join("\n", faults)).isEmpty();
    }
}
