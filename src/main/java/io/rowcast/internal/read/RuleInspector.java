package io.rowcast.internal.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ParameterRefusal;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.ReadSession.Description;
import io.rowcast.internal.dialect.ReadSession.Relation;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.RereadPlan.Trigger;
import io.rowcast.internal.sql.RuleShape;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Has the database confirm that the application's read rules reach every place where a query reads their tables. */
public final class RuleInspector {

    private final Inspector inspector;
    private final ReadSession session;
    private final RuleWriter writer;

    /** @param writer has the rules of the query's tables */
    public RuleInspector(Inspector inspector, ReadSession session, RuleWriter writer) {
        this.inspector = inspector;
        this.session = session;
        this.writer = writer;
    }

    /**
     * The plan with what its rules depend on.
     *
     * @throws RowcastException with {@code ACCESS_DENIED} if a rule is wrong, or cannot be enforced in this query
     */
    public RereadPlan inspect(RereadPlan plan) throws SQLException {
        Set<TableDefinition> others = new LinkedHashSet<>();
        boolean timed = false;
        boolean unknown = false;
        for (QueryRule rule : writer.rules().values()) {
            RereadPlan own = inspect(rule);
            own.triggers().stream()
                    .map(Trigger::table)
                    .filter(table -> !table.name().equals(rule.shape().table()))
                    .forEach(others::add);
            timed |= own.timed();
            unknown |= own.readsUnknownTables();
        }
        if (!writer.rules().isEmpty()) {
            describe(writer.restrict(plan.statement()));
            describe(writer.withStandIns(plan.statement())).relations().forEach(this::requireWithoutRule);
        }
        Set<RuleShape> shapes =
                writer.rules().values().stream().map(QueryRule::shape).collect(Collectors.toUnmodifiableSet());
        return plan.under(new RereadPlan.Rules(shapes, List.copyOf(others), timed, unknown));
    }

    private RereadPlan inspect(QueryRule rule) throws SQLException {
        try {
            return inspector.inspect(rule.query(), rule.values().toArray());
        } catch (RowcastException refusal) {
            throw denial("the database refuses " + rule, refusal);
        }
    }

    private Description describe(ReadStatement statement) throws SQLException {
        try {
            return session.describe(statement.sql(), statement.binds());
        } catch (ParameterRefusal refusal) {
            throw unwritable(refusal.refusal());
        } catch (RowcastException refusal) {
            throw unwritable(refusal);
        }
    }

    private void requireWithoutRule(Relation relation) {
        if (writer.rules().containsKey(relation.root())) {
            throw ErrorCode.ACCESS_DENIED.exception(
                    relation.root() + " has a read rule, and the query reaches it through"
                            + " a view, a partition, a parent table or a policy, where that cannot be applied. Name the table itself");
        }
    }

    private RowcastException unwritable(RowcastException refusal) {
        String tables =
                writer.rules().keySet().stream().map(QualifiedName::toString).collect(Collectors.joining(", "));
        return denial(
                "a read rule puts a subquery in the place of " + tables + ", and the database refuses the query then",
                refusal);
    }

    /** A lock passes, so it keeps its code. */
    private static RowcastException denial(String what, RowcastException refusal) {
        return refusal.code().equals(ErrorCode.READ_TIMEOUT.name())
                ? refusal
                : ErrorCode.ACCESS_DENIED.exception(what + ": " + refusal.detail(), refusal);
    }
}
