package io.rowcast.spring.internal.jpa;

import io.rowcast.spring.internal.mapping.RowTypes;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.metamodel.model.domain.NavigableRole;
import org.hibernate.sql.Template;
import org.hibernate.sql.ast.spi.FromClauseAccess;
import org.hibernate.sql.ast.spi.SqlSelection;
import org.hibernate.sql.ast.tree.expression.ColumnReference;
import org.hibernate.sql.ast.tree.from.TableGroup;
import org.hibernate.sql.ast.tree.from.TableReference;
import org.hibernate.sql.results.graph.Fetch;
import org.hibernate.sql.results.graph.FetchParent;
import org.hibernate.sql.results.graph.basic.BasicFetch;
import org.hibernate.sql.results.graph.embeddable.EmbeddableResultGraphNode;
import org.hibernate.sql.results.graph.entity.AbstractEntityResultGraphNode;
import org.hibernate.sql.results.graph.entity.internal.EntityFetchJoinedImpl;
import org.jspecify.annotations.Nullable;

/**
 * Where SQL that Hibernate wrote holds one selected entity or embeddable. A column's name is not enough, since a join can
 * select it from several tables, or from one table twice.
 */
final class SelectedColumns implements ColumnLayout {

    private final FetchParent node;
    private final List<SqlSelection> selections;
    private final FromClauseAccess tables;
    private final Map<Object, Integer> fetched = new HashMap<>();
    private final Map<NavigableRole, FetchParent> joined = new HashMap<>();

    SelectedColumns(FetchParent node, List<SqlSelection> selections, FromClauseAccess tables) {
        this.node = node;
        this.selections = selections;
        this.tables = tables;
        if (node instanceof AbstractEntityResultGraphNode entity) {
            note(entity.getIdentifierFetch());
            note(entity.getDiscriminatorFetch());
        }
        noteParts(node);
    }

    @Override
    public int position(SelectableMapping column, String attribute) {
        Integer position = fetched.get(key(column));
        if (position != null) {
            return position;
        }
        // A foreign key, or a column that holds a whole embeddable.
        List<SqlSelection> found = selections.stream()
                .filter(selection -> selects(selection.getExpression().getColumnReference(), column))
                .toList();
        if (found.size() != 1) {
            throw RowTypes.mismatch("Hibernate does not select attribute '" + attribute
                    + "' with its entity. Select the attributes that you need into a record");
        }
        return found.get(0).getValuesArrayPosition();
    }

    @Override
    public Optional<ColumnLayout> joined(EntityAssociationMapping association) {
        return Optional.ofNullable(joined.get(association.getNavigableRole()))
                .map(target -> new SelectedColumns(target, selections, tables));
    }

    private void note(@Nullable Fetch fetch) {
        if (fetch instanceof BasicFetch<?> basic && basic.getFetchedMapping() instanceof SelectableMapping column) {
            BitSet position = new BitSet();
            basic.collectValueIndexesToCache(position);
            if (!position.isEmpty()) {
                fetched.put(key(column), position.nextSetBit(0));
            }
        } else if (fetch instanceof EntityFetchJoinedImpl entity) {
            joined.put(entity.getFetchedMapping().getNavigableRole(), entity.getEntityResult());
        } else if (fetch instanceof EmbeddableResultGraphNode embedded) {
            noteParts(embedded);
        }
    }

    /** The parts of an embeddable that is kept in one column have no place in the select list. */
    private void noteParts(FetchParent whole) {
        if (!(whole instanceof EmbeddableResultGraphNode embedded)
                || embedded.getReferencedMappingType().getAggregateMapping() == null) {
            whole.getFetches().forEach(this::note);
        }
    }

    private boolean selects(@Nullable ColumnReference reference, SelectableMapping column) {
        if (reference == null) {
            return false;
        }
        String expression =
                column.getSelectionExpression().replace(Template.TEMPLATE, String.valueOf(reference.getQualifier()));
        if (!expression.equals(reference.getColumnExpression())) {
            return false;
        }
        TableGroup group = tables.findTableGroup(node.getNavigablePath());
        TableReference table =
                group == null ? null : group.getTableReference(null, column.getContainingTableExpression(), false);
        return table == null || table.getIdentificationVariable().equals(reference.getQualifier());
    }

    /** A subclass has an id of its own in its own table, and a discriminator may be no column at all. */
    private static Object key(SelectableMapping column) {
        if (column instanceof EntityDiscriminatorMapping) {
            return EntityDiscriminatorMapping.class;
        }
        return column instanceof EntityIdentifierMapping
                ? EntityIdentifierMapping.class
                : column.getContainingTableExpression() + " " + column.getSelectionExpression();
    }
}
