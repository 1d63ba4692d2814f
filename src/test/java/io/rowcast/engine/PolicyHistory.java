package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.engine.ChangeLog.Commit;
import io.rowcast.engine.PolicyRun.Hazard;
import java.sql.Connection;
import java.sql.ResultSet;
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
final class PolicyHistory implements AutoCloseable {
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

    final SampleDatabase database;
    final List<View> views = new ArrayList<>();

    private final PolicyGenerator generator;
    private final PolicyWriter writer;
    private final ChangeLog log;
    private final List<Commit> commits = new ArrayList<>();
    private final List<Witness> witnesses = new ArrayList<>();
    private final List<JdbcReader> readers = new ArrayList<>();
    private boolean hasZero;
    private boolean open;

    PolicyHistory(Random random, Set<Hazard> hazards) throws SQLException {
        this.generator = new PolicyGenerator(random);
        this.writer = new PolicyWriter(random);
        this.database = new SampleDatabase("UTC", generator.ddl(hazards.contains(Hazard.PARTIAL_OLD_ROWS)));
        this.log = new ChangeLog(database);
        List<PolicyQuery> queries = PolicyQuery.generate(random, hazards);
        witness(null, queries);
        for (Caller caller : generator.callers()) {
            witness(caller, queries);
        }
        execute(writer.fill());
        commit();
    }

    int size() {
        return commits.size();
    }

    Commit get(int commit) {
        return commits.get(commit);
    }

    /** Adds a statement to the open transaction, which a read can then find running. */
    void write() throws SQLException {
        execute(writer.write());
    }

    void spoilOrMend() throws SQLException {
        execute(hasZero ? PolicyWriter.mend() : writer.spoil());
        hasZero = !hasZero;
    }

    void mend() throws SQLException {
        if (hasZero) {
            spoilOrMend();
        }
    }

    /** It commits at once, since reads would wait for its lock. */
    void truncate() throws SQLException {
        execute(writer.truncate());
        commit();
    }

    /** It commits at once too. */
    void changeRules() throws SQLException {
        execute(generator.change());
        commit();
    }

    void commit() throws SQLException {
        boolean quiet = !open;
        // The log leaves out a transaction without changes.
        execute("update beat set id = id; commit");
        open = false;
        commits.add(log.next());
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

    @Override
    public void close() throws SQLException {
        log.close();
        database.close();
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
        List<String> rows = new ArrayList<>();
        try (Statement statement = witness.connection().createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(String.join("|", row));
            }
            return new Answer(rows.stream().sorted().toList(), null);
        } catch (SQLException e) {
            if (!Set.of("42501", "22012", "22P02").contains(e.getSQLState())) {
                throw new SQLException(sql, e);
            }
            return new Answer(List.of(), e.getSQLState());
        }
    }

    private void execute(String sql) throws SQLException {
        database.execute(generator.named(open ? sql : "begin; " + sql));
        open = true;
    }
}
