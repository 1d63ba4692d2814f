package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.read.QueryRule;
import io.rowcast.internal.read.RuleParser;
import io.rowcast.internal.sql.RuleShape;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The read rules that the application gives, beside the database's. Equal if they are the same functions. Thread-safe. */
final class ApplicationRules {
    private static final int MAX_REMEMBERED_SHAPES = 256;
    private static final int MAX_REMEMBERED_LENGTH = 16_384;

    final Catalog catalog;
    private final Map<Table, Function<Caller, Query>> rules;
    private final Map<RuleShape, FoldedRule> folded = new LinkedHashMap<>(16, 0.75f, true);

    ApplicationRules(Catalog catalog, Map<Table, Function<Caller, Query>> rules) {
        this.catalog = catalog;
        this.rules = rules;
    }

    ApplicationRules with(Table table, Function<Caller, Query> rule) {
        catalog.requireOwn(table);
        TableDefinition definition = table.definition();
        if (definition.partitionRoot() != null || definition.inexactReason() != null) {
            throw ErrorCode.UNSUPPORTED_TABLE.exception(table + " cannot have a read rule: "
                    + Objects.requireNonNullElse(definition.inexactReason(), "it is a partition. Give its root one"));
        }
        Map<Table, Function<Caller, Query>> more = new HashMap<>(rules);
        if (more.put(table, Objects.requireNonNull(rule, "rule")) != null) {
            throw new IllegalArgumentException(table + " has a read rule already");
        }
        return new ApplicationRules(catalog, more);
    }

    List<Table> tables() {
        return List.copyOf(rules.keySet());
    }

    /** A partition's rows are its root's. */
    boolean covers(Table table) {
        QualifiedName root = table.definition().partitionRoot();
        return rules.containsKey(table)
                || (root != null
                        && catalog.findTable(root.schema(), root.name())
                                .filter(rules::containsKey)
                                .isPresent());
    }

    /**
     * Runs the application's code. Empty if the caller may read every row.
     *
     * @throws RowcastException with {@code ACCESS_DENIED} if that gives no rule
     */
    Optional<QueryRule> ask(Table table, Caller caller) {
        Function<Caller, Query> rule = rules.get(table);
        if (rule == null) {
            throw ErrorCode.ACCESS_DENIED.exception(table + " is a partition of "
                    + table.definition().partitionRoot() + ", which has a read rule. Name that table");
        }
        try {
            Query query = rule.apply(caller);
            if (query == null) {
                throw ErrorCode.ACCESS_DENIED.exception("it gave null");
            }
            return Optional.ofNullable(new RuleParser(catalog.dialect(), catalog.analyzer(), catalog.values())
                    .parse(
                            table.definition(),
                            query.sql(),
                            query.bindsFor(catalog.analyzer().scan(query.sql()))));
        } catch (RuntimeException e) {
            // The message of the application's own exception is not for the caller.
            String cause = e instanceof RowcastException refusal
                    ? refusal.detail()
                    : "it threw " + e.getClass().getName();
            throw ErrorCode.ACCESS_DENIED.exception("the read rule of " + table + " failed: " + cause, e);
        }
    }

    /** If it cannot be one filter, the refusal is {@code NEEDS_REREAD}. */
    FoldedRule fold(TableDefinition table, RuleShape shape) {
        FoldedRule rule = recall(shape);
        if (rule == null) {
            rule = catalog.analyzer().fold(table, shape);
            remember(shape, rule);
        }
        return rule;
    }

    private synchronized @Nullable FoldedRule recall(RuleShape shape) {
        return folded.get(shape);
    }

    private synchronized void remember(RuleShape shape, FoldedRule rule) {
        if (shape.condition().length() <= MAX_REMEMBERED_LENGTH) {
            folded.put(shape, rule);
        }
        if (folded.size() > MAX_REMEMBERED_SHAPES) {
            folded.remove(folded.keySet().iterator().next());
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ApplicationRules that && rules.equals(that.rules);
    }

    @Override
    public int hashCode() {
        return rules.hashCode();
    }
}
