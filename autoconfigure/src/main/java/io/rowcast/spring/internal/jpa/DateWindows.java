package io.rowcast.spring.internal.jpa;

import io.rowcast.spring.internal.definition.WindowMarker;
import java.util.List;
import java.util.regex.Pattern;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.query.sqm.spi.BaseSemanticQueryWalker;
import org.hibernate.query.sqm.tree.SqmStatement;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.expression.SqmAliasedNodeRef;
import org.hibernate.query.sqm.tree.expression.SqmExpression;
import org.hibernate.query.sqm.tree.expression.SqmFunction;
import org.hibernate.query.sqm.tree.expression.SqmLiteral;
import org.hibernate.query.sqm.tree.select.SqmSortSpecification;
import org.hibernate.type.SqlTypes;

/** Refuses a window over dates whose bounds, which are read as dates too, could lose a time of day. */
final class DateWindows extends BaseSemanticQueryWalker {

    private static final Pattern PART_OF_A_DAY = Pattern.compile("(?i).*(SECOND|MINUTE|HOUR)S?\\s*");

    private DateWindows() {}

    static void check(SqmStatement<?> statement) {
        statement.accept(new DateWindows());
    }

    @Override
    public Object visitFunction(SqmFunction<?> function) {
        List<? extends SqmTypedNode<?>> arguments = function.getArguments();
        if (arguments.size() == 2
                && arguments.get(1) instanceof SqmFunction<?> marker
                && WindowMarker.ofSqlName(marker.getFunctionName()).isPresent()
                && isDate(function)) {
            marker.getArguments().forEach(DateWindows::checkLength);
        }
        return super.visitFunction(function);
    }

    @Override
    public Object visitGroupByClause(List<SqmExpression<?>> keys) {
        keys.forEach(this::visitKey);
        return keys;
    }

    @Override
    public Object visitSortSpecification(SqmSortSpecification sort) {
        visitKey(sort.getSortExpression());
        return sort;
    }

    /** An ordinal or an alias cannot be visited, and stands for a selection, which is. */
    private void visitKey(SqmExpression<?> key) {
        if (!(key instanceof SqmAliasedNodeRef)) {
            key.accept(this);
        }
    }

    private static boolean isDate(SqmFunction<?> bound) {
        return bound.getNodeType() instanceof JdbcMapping mapping
                && mapping.getJdbcType().getDdlTypeCode() == SqlTypes.DATE;
    }

    private static void checkLength(SqmTypedNode<?> argument) {
        if (argument instanceof SqmLiteral<?> literal
                && literal.getLiteralValue() instanceof String length
                && PART_OF_A_DAY.matcher(length).matches()) {
            throw WindowedSql.invalid(
                    "a window over a date is measured in days, months or years, and not as '" + length + "'");
        }
    }
}
