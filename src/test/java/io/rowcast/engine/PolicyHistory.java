package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.engine.PolicyRun.Hazard;
import io.rowcast.throwaway.common.SqlAnswers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes to a database of its own, and keeps each commit with what the database then showed each caller. */
final class PolicyHistory extends History {
    /**
     * The database's result at one commit.
     *
     * @param rows sorted
     * @param error its SQLSTATE, if it raises
     */
    record Answer(List<String> rows, @Nullable String error) {
        boolean isDenial() {
            return "42501".equals(error);
        }

        boolean failsForARow() {
            return error != null && !isDenial();
        }
    }

    /**
     * One caller's query.
     *
     * @param caller null for the application
     * @param answers grows with each commit
     * @param marks of all the row versions that the caller could see at some commit
     */
    record View(@Nullable Caller caller, PolicyQuery query, List<Answer> answers, Set<String> marks) {}

    /** A connection that only one caller has ever had, so that what it leaves unset is so. */
    private record Witness(Connection connection, Set<String> marks, List<View> views) {}

    final List<View> views = new ArrayList<>();

    private final PolicyGenerator generator;
    private final PolicyWriter writer;
    private final List<Witness> witnesses = new ArrayList<>();
    private final List<JdbcReader> readers = new ArrayList<>();

    PolicyHistory(Random random, Set<Hazard> hazards) throws SQLException {
        this(random, hazards, new PolicyGenerator(random));
    }

    private PolicyHistory(Random random, Set<Hazard> hazards, PolicyGenerator generator) throws SQLException {
        super(new SampleDatabase("UTC", generator.ddl(hazards.contains(Hazard.PARTIAL_OLD_ROWS))));
        this.generator = generator;
        this.writer = new PolicyWriter(random);
        List<PolicyQuery> queries = PolicyQuery.generate(random, hazards);
        witness(null, queries);
        for (Caller caller : generator.callers()) {
            witness(caller, queries);
        }
        execute(writer.fill());
        commit();
    }

    @Override
    void write() throws SQLException {
        execute(writer.write());
    }

    @Override
    String spoiling(boolean mends) {
        return mends ? PolicyWriter.mend() : writer.spoil();
    }

    @Override
    void truncate() throws SQLException {
        execute(writer.truncate());
        commit();
    }

    /** It commits at once too. */
    void changeRules() throws SQLException {
        execute(generator.change());
        commit();
    }

    @Override
    void committed(boolean quiet) throws SQLException {
        for (Witness witness : witnesses) {
            for (String table : quiet ? List.<String>of() : PolicyGenerator.TABLES) {
                ask(witness, "select mark from " + table).rows().forEach(witness.marks()::add);
            }
            for (View view : witness.views()) {
                view.answers()
                        .add(
                                quiet
                                        ? view.answers().get(size() - 2)
                                        : ask(witness, view.query().plain()));
            }
        }
    }

    /** Callers take turns on connections, as in a pool. */
    JdbcReader readerFor(@Nullable Caller caller) throws SQLException {
        if (readers.stream().noneMatch(reader -> reader.suits(caller))) {
            readers.add(new JdbcReader(database.catalog(), database.connect(), Duration.ofMinutes(1)));
        }
        return readers.stream()
                .filter(reader -> reader.suits(caller))
                .findFirst()
                .orElseThrow();
    }

    /** For a fault's report. */
    String policies() throws SQLException {
        return database.table("""
                select format(E'\\n%s (forced: %s) %s %s to %s: %s', tablename, relforcerowsecurity, permissive, cmd, roles,
                    regexp_replace(qual, '\\s+|::text', ' ', 'g'))
                from pg_policies join pg_class on relname = tablename where relrowsecurity order by 1""").toString();
    }

    private void witness(@Nullable Caller caller, List<PolicyQuery> queries) throws SQLException {
        Witness witness = new Witness(database.connect(), new HashSet<>(), new ArrayList<>());
        try (Statement statement = witness.connection().createStatement()) {
            statement.execute("set time zone 'UTC'; set jit = off; set log_min_messages = fatal");
            if (caller != null) {
                statement.execute("set role " + caller.role());
                for (Map.Entry<String, String> setting : caller.settings().entrySet()) {
                    statement.execute(
                            "select set_config('%s', '%s', false)".formatted(setting.getKey(), setting.getValue()));
                }
            }
        }
        queries.forEach(query -> witness.views().add(new View(caller, query, new ArrayList<>(), witness.marks())));
        views.addAll(witness.views());
        witnesses.add(witness);
    }

    private static Answer ask(Witness witness, String sql) throws SQLException {
        try {
            return new Answer(
                    SqlAnswers.rows(witness.connection(), sql).stream()
                            .map(row -> String.join("|", row))
                            .sorted()
                            .toList(),
                    null);
        } catch (SQLException e) {
            if (!Set.of("42501", "22012", "22P02").contains(e.getSQLState())) {
                throw new SQLException(sql, e);
            }
            return new Answer(List.of(), e.getSQLState());
        }
    }

    @Override
    String named(String sql) {
        return generator.named(sql);
    }
}
