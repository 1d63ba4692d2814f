package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.UnfitTable;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the watched tables are like, and what has yet to be done to them.
 *
 * @param partial those that are left without a full replica identity
 */
record Survey(Map<Table, TableState> states, Set<Table> partial, SetupPlan plan) {

    /** Takes surveys for one start. It changes nothing. */
    record Surveyor(DirectConnections connections, String name, SetupSettings settings, OldRowNeeds oldRows) {

        /** Refuses what cannot be done, and blames the first table that would be refused alone. */
        Survey of(SqlSession session, Server server, Set<Table> tables) throws SQLException {
            List<Table> sorted =
                    tables.stream().sorted(Comparator.comparing(Table::sqlName)).toList();
            try {
                return survey(session, server, sorted);
            } catch (SetupException refusal) {
                for (Table table : sorted) {
                    SetupException own = refusalOf(session, server, table);
                    if (own != null) {
                        throw refusal.blaming(
                                new UnfitTable(table, String.valueOf(own.getMessage()), () -> isFit(table)));
                    }
                }
                throw refusal;
            }
        }

        private boolean isFit(Table table) throws SQLException {
            try (SqlSession session = connections.session()) {
                return refusalOf(session, Server.read(session), table) == null;
            }
        }

        private @Nullable SetupException refusalOf(SqlSession session, Server server, Table table) throws SQLException {
            try {
                survey(session, server, List.of(table));
                return null;
            } catch (SetupException refusal) {
                return refusal;
            }
        }

        private Survey survey(SqlSession session, Server server, List<Table> tables) throws SQLException {
            Publication publication = new Publication(session, server, name);
            Map<Table, TableState> states = new LinkedHashMap<>();
            for (Table table : tables) {
                TableState state = TableState.read(session, table.schema(), table.name())
                        .orElseThrow(() -> PostgresSetup.droppedMeanwhile(table));
                publication.requireComplete(table, state.oid());
                TableFitness.check(session, server, table, state, settings.reader());
                states.put(table, state);
            }
            Set<Table> partial = leftPartial(states);
            SetupPlan plan = SetupPlan.of(session, server, name, states, partial);
            plan.requireFeasible(settings.verifyOnly());
            return new Survey(states, partial, plan);
        }

        private Set<Table> leftPartial(Map<Table, TableState> states) {
            return states.entrySet().stream()
                    .filter(table -> table.getValue().identified()
                            && !table.getValue().lackingFullIdentity().isEmpty())
                    .filter(table -> !table.getValue().omitsPrimaryKey()
                            || !oldRows.primaryKey().contains(table.getKey()))
                    .map(Map.Entry::getKey)
                    .filter(table -> settings.verifyOnly()
                            && !table.key().isEmpty()
                            && !oldRows.whole().contains(table))
                    .collect(Collectors.toUnmodifiableSet());
        }
    }
}
