package io.rowcast.internal.sql;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Numbers and types the parameters of one table's rule. Equal ones are one. */
final class RuleParameters {

    private static final int MAX_MEMBERSHIPS = 8;

    private final Analyzer analyzer;
    private final @Nullable TableDefinition table;
    private final List<QualifiedName> named;
    private final List<FoldedRule.Parameter> parameters = new ArrayList<>();
    private final List<SqlType> types = new ArrayList<>();
    private int memberships;

    /**
     * Starts with none.
     *
     * @param table the one that no subquery may read, if its rule would apply there again
     * @param named the tables that the policies name, according to the catalog
     */
    RuleParameters(Analyzer analyzer, @Nullable TableDefinition table, List<QualifiedName> named) {
        this.analyzer = analyzer;
        this.table = table;
        this.named = named;
    }

    List<FoldedRule.Parameter> all() {
        return List.copyOf(parameters);
    }

    List<SqlType> types() {
        return List.copyOf(types);
    }

    /** The bind for a role, a setting or a value. */
    Syntax text(FoldedRule.Parameter parameter) {
        if (!parameters.contains(parameter)) {
            parameters.add(parameter);
            types.add(parameter instanceof FoldedRule.Value value ? value.type() : SqlType.TEXT);
        }
        return bind(parameter);
    }

    /** The bind for the result of a query that reads these tables. */
    Syntax members(FoldedRule.Members members, List<TableDefinition> read) {
        if (!parameters.contains(members)) {
            if (++memberships > MAX_MEMBERSHIPS) {
                throw ErrorCode.NEEDS_REREAD.exception(
                        "the table's policies have more than " + MAX_MEMBERSHIPS + " different subqueries");
            }
            read.forEach(this::requireOther);
            types.add(SqlType.arrayOf(columnType(members)));
            parameters.add(members);
        }
        return bind(members);
    }

    private Syntax bind(FoldedRule.Parameter parameter) {
        return Syntax.of(Syntax.Kind.BIND, String.valueOf(parameters.indexOf(parameter)));
    }

    private void requireOther(TableDefinition read) {
        if (table != null && root(read).equals(root(table))) {
            throw ErrorCode.NEEDS_REREAD.exception("a subquery reads the protected table itself");
        }
        if (!named.contains(read.name())) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "a subquery seems to read " + read.name() + ", but the policy was made with another table");
        }
    }

    private static QualifiedName root(TableDefinition table) {
        return Objects.requireNonNullElse(table.partitionRoot(), table.name());
    }

    private SqlType columnType(FoldedRule.Members members) {
        SqlType type;
        try {
            List<SqlType> given = members.parameters().stream()
                    .map(parameter -> parameter instanceof FoldedRule.Value value ? value.type() : SqlType.UNKNOWN)
                    .toList();
            type = analyzer.retain(analyzer.scan(members.sql()), given)
                    .outputs()
                    .get(0)
                    .value()
                    .type();
        } catch (RowcastException refusal) {
            boolean tied = refusal.code().equals(ErrorCode.UNKNOWN_COLUMN.name())
                    || refusal.code().equals(ErrorCode.UNKNOWN_TABLE.name());
            throw ErrorCode.about(
                    tied
                            ? "a subquery may use the row only in the WHERE of an EXISTS"
                            : "a subquery cannot be retained",
                    refusal);
        }
        if (type.kind() == TypeKind.ARRAY) {
            throw ErrorCode.NEEDS_REREAD.exception("a subquery selects arrays");
        }
        return type;
    }
}
