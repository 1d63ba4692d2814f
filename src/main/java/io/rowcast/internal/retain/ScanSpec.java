package io.rowcast.internal.retain;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.index.Term;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.vm.Binds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a table that pass a filter. Equal if they are the same columns of the same rows. */
public final class ScanSpec implements Flow {
    private final Relation.Scan relation;
    private final Term term;
    private final Binds binds;
    private final List<Condition> conditions;

    /** @param conditions those whose AND is the filter */
    public ScanSpec(Relation.Scan relation, Term term, Binds binds, List<Condition> conditions) {
        this.relation = relation;
        this.term = term;
        this.binds = binds;
        this.conditions = conditions;
    }

    public TableDefinition table() {
        return relation.table();
    }

    public List<Integer> columns() {
        return relation.columns();
    }

    /** How the index finds it, for people to read. */
    public String describeAccess() {
        return new RowFilter(this).describeAccess(table());
    }

    public boolean passesNothing() {
        return new RowFilter(this).passesNothing(table());
    }

    /** Equal for scans of the same rows, whatever their columns. */
    public Object rows() {
        return new RowFilter(this);
    }

    Term term() {
        return term;
    }

    Binds binds() {
        return binds;
    }

    List<Condition> conditions() {
        return conditions;
    }

    /** Whether it surely wants every row that the other does. */
    boolean covers(ScanSpec other) {
        return conditions.stream().allMatch(own -> other.conditions.stream().anyMatch(its -> its.implies(own)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ScanSpec that
                && table().name().equals(that.table().name())
                && columns().equals(that.columns())
                && rows().equals(that.rows());
    }

    @Override
    public int hashCode() {
        return rows().hashCode() * 31 + columns().hashCode();
    }
}
