package io.rowcast.engine;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.catalog.TableAccess;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.compile.RowRules;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.sql.Analyzer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one role may read of each table, worked out when it is first asked for. Thread-safe. */
final class RoleRules implements RowRules {
    private final Analyzer analyzer;
    private final AccessModel model;
    private final @Nullable String role;
    private final Map<QualifiedName, TableAccess> accesses = new ConcurrentHashMap<>();
    private final Map<QualifiedName, FoldedRule> folded = new ConcurrentHashMap<>();

    /** Without a role, it is the application that reads, but not past row security. */
    RoleRules(Analyzer analyzer, AccessModel model, @Nullable String role) {
        this.analyzer = analyzer;
        this.model = model;
        this.role = role;
    }

    TableAccess access(TableDefinition table) {
        return accesses.computeIfAbsent(table.name(), name -> {
            if (role != null) {
                return model.access(role, table);
            }
            return model.hasRowSecurity(name)
                    ? new TableAccess(
                            name + " has row security, and the caller has no database role", List.of(), null, "")
                    : new TableAccess(
                            null,
                            IntStream.range(0, table.columns().size()).boxed().toList(),
                            null,
                            "");
        });
    }

    @Override
    public @Nullable FoldedRule of(TableDefinition table) {
        RowRule rule = access(table).rule();
        return rule == null ? null : folded.computeIfAbsent(table.name(), name -> analyzer.fold(table, rule));
    }
}
