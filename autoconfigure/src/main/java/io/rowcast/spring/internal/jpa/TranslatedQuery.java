package io.rowcast.spring.internal.jpa;

import io.rowcast.Row;
import io.rowcast.engine.Column;
import io.rowcast.engine.Query;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.mapping.ResultValue;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.mapping.RowTypes;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.query.spi.DomainQueryExecutionContext;
import org.hibernate.query.spi.SqmQuery;
import org.hibernate.query.sqm.internal.DomainParameterXref;
import org.hibernate.query.sqm.sql.SqmTranslation;
import org.hibernate.query.sqm.tree.SqmCopyContext;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.select.SqmAliasedNode;
import org.hibernate.query.sqm.tree.select.SqmDynamicInstantiation;
import org.hibernate.query.sqm.tree.select.SqmJpaCompoundSelection;
import org.hibernate.query.sqm.tree.select.SqmSelectClause;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectableNode;
import org.hibernate.query.sqm.tree.select.SqmSelection;
import org.hibernate.sql.ast.spi.FromClauseAccess;
import org.hibernate.sql.ast.spi.SqlSelection;
import org.hibernate.sql.ast.tree.select.SelectStatement;
import org.hibernate.sql.results.graph.DomainResult;
import org.hibernate.sql.results.graph.FetchParent;
import org.hibernate.sql.results.graph.embeddable.EmbeddableResultGraphNode;
import org.hibernate.sql.results.graph.entity.EntityResult;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * A Criteria or JPQL query as Hibernate would send it. The SQL drops aliases and selects a repeated column once, so the
 * place and type of each selected item come from Hibernate's syntax tree, with constructors and tuples taken apart.
 */
final class TranslatedQuery implements MappableQuery {

    private final Query query;
    private final SharedSessionContractImplementor session;
    private final List<Item> items;
    private final boolean tuple;
    private final Tuples tuples;
    private final List<DomainResult<?>> leaves;
    private final List<SqlSelection> selections;
    private final FromClauseAccess tables;

    /** The session is for reading cells, and outlives the one that the source query belongs to. */
    TranslatedQuery(Query query, SqmQuery<?> source, Tuples tuples, SharedSessionContractImplementor session) {
        this.query = query;
        this.tuples = tuples;
        this.session = session;
        SqmSelectStatement<?> statement =
                ((SqmSelectStatement<?>) source.getSqmStatement()).copy(SqmCopyContext.noParamCopyContext());
        SqmSelectClause original = statement.getQueryPart().getFirstQuerySpec().getSelectClause();
        SqmSelectClause flat = new SqmSelectClause(original.isDistinct(), statement.nodeBuilder());
        List<Item> selected = original.getSelections().isEmpty()
                ? List.of(item(
                        statement
                                .getQueryPart()
                                .getFirstQuerySpec()
                                .getRootList()
                                .get(0),
                        null,
                        flat))
                : items(original.getSelections(), flat);
        this.tuple = selected.size() != 1 || selected.get(0).isTuple();
        this.items = selected.size() == 1 && tuple ? selected.get(0).parts() : selected;
        statement.getQueryPart().getFirstQuerySpec().setSelectClause(flat);
        SqmTranslation<SelectStatement> translation = translate(statement, (DomainQueryExecutionContext) source);
        SelectStatement sql = translation.getSqlAst();
        this.leaves = sql.getDomainResultDescriptors();
        this.selections =
                sql.getQueryPart().getFirstQuerySpec().getSelectClause().getSqlSelections();
        this.tables = translation.getFromClauseAccess();
        if (leaves.stream()
                .anyMatch(leaf -> leaf instanceof FetchParent parent && parent.containsCollectionFetches())) {
            throw RowTypes.mismatch("a fetch join of a collection spreads one entity over several rows. Remove it, and"
                    + " subscribe to the collection's elements or load them in the listener");
        }
    }

    @Override
    public Query query() {
        return query;
    }

    @Override
    public ResolvableType naturalType() {
        return tuple ? ResolvableType.forClass(Row.class) : type(items.get(0));
    }

    @Override
    public ResolvableType declaredType() {
        return tuples.declared().map(ResolvableType::forClass).orElseGet(this::naturalType);
    }

    @Override
    public RowMapper mapper(ResolvableType type, List<Column> columns) {
        if (columns.size() != selections.size()) {
            throw RowTypes.mismatch("the SQL selects " + columns + ", which is not what Hibernate wrote. Take a Row");
        }
        Item first = items.get(0);
        if (Tuples.isTuple(type.toClass()) && (tuple || !type.isAssignableFrom(type(first)))) {
            return tuples.mapper(type.toClass(), values(items));
        }
        if (items.size() == 1 && type.toClass().isRecord() && !type.isAssignableFrom(type(first))) {
            if (!first.parts().isEmpty()) {
                return RowTypes.byNameOrPosition(type, values(first.parts()));
            }
            if (leaves.get(first.leaf()) instanceof EntityResult<?> entity) {
                return RowTypes.byName(type, attributesOrCells(type, entity, columns));
            }
        }
        return RowTypes.byNameOrPosition(type, values(items));
    }

    /** What an entity offers a record: an attribute where a component is named for one, and otherwise its cells. */
    private List<ResultValue> attributesOrCells(ResolvableType record, EntityResult<?> entity, List<Column> columns) {
        ModelReaders readers = readers(entity);
        List<ResultValue> values = new ArrayList<>(ResultValue.cells(columns));
        for (RecordComponent component : record.toClass().getRecordComponents()) {
            readers.attribute(entityType(entity), component.getName()).ifPresent(attribute -> {
                values.removeAll(RowTypes.named(attribute.name(), values));
                values.add(attribute);
            });
        }
        return values;
    }

    private List<ResultValue> values(List<Item> parts) {
        return parts.stream()
                .map(item -> new ResultValue(item.name(), type(item), reader(item)))
                .toList();
    }

    private ResolvableType type(Item item) {
        Class<?> constructed = item.constructed();
        if (constructed != null) {
            return ResolvableType.forClass(constructed);
        }
        if (item.isTuple()) {
            throw RowTypes.mismatch("a nested tuple, list or map cannot be delivered. Construct a record there");
        }
        return ResolvableType.forClass(
                leaves.get(item.leaf()).getResultJavaType().getJavaTypeClass());
    }

    private RowMapper reader(Item item) {
        Class<?> constructed = item.constructed();
        if (constructed != null) {
            return RowTypes.constructed(constructed, values(item.parts()));
        }
        DomainResult<?> leaf = leaves.get(item.leaf());
        if (leaf instanceof EntityResult<?> entity) {
            return readers(entity).entity(entityType(entity));
        }
        if (leaf instanceof EmbeddableResultGraphNode embedded) {
            return readers(embedded).embeddable(embedded.getReferencedMappingType(), item.name());
        }
        BitSet positions = new BitSet();
        leaf.collectValueIndexesToCache(positions);
        int position = positions.nextSetBit(0);
        JdbcMapping mapping = selections.get(position).getExpressionType().getSingleJdbcMapping();
        return new CellReader(position, mapping, session, item.name());
    }

    private ModelReaders readers(FetchParent selected) {
        return new ModelReaders(session, new SelectedColumns(selected, selections, tables));
    }

    private static EntityMappingType entityType(EntityResult<?> entity) {
        return entity.getEntityValuedModelPart().getEntityMappingType();
    }

    private static List<Item> items(List<? extends SqmAliasedNode<?>> nodes, SqmSelectClause flat) {
        return nodes.stream()
                .map(node -> item(node.getSelectableNode(), node.getAlias(), flat))
                .toList();
    }

    private static Item item(SqmSelectableNode<?> node, @Nullable String alias, SqmSelectClause flat) {
        String name = alias != null
                ? alias
                : node instanceof SqmPath<?> path ? path.getNavigablePath().getLocalName() : "";
        if (node instanceof SqmDynamicInstantiation<?> instantiation) {
            Class<?> target = instantiation.getJavaTypeDescriptor().getJavaTypeClass();
            return new Item(name, -1, target.isInterface() ? null : target, items(instantiation.getArguments(), flat));
        }
        if (node instanceof SqmJpaCompoundSelection<?> compound) {
            List<Item> parts = compound.getSelectionItems().stream()
                    .map(part -> item(part, part.getAlias(), flat))
                    .toList();
            return new Item(name, -1, null, parts);
        }
        flat.addSelection(new SqmSelection<>(node, alias, flat.nodeBuilder()));
        return new Item(name, flat.getSelections().size() - 1, null, List.of());
    }

    private static SqmTranslation<SelectStatement> translate(
            SqmSelectStatement<?> statement, DomainQueryExecutionContext context) {
        SharedSessionContractImplementor owner = context.getSession();
        return owner.getFactory()
                .getQueryEngine()
                .getSqmTranslatorFactory()
                .createSelectTranslator(
                        statement,
                        context.getQueryOptions(),
                        DomainParameterXref.from(statement),
                        context.getQueryParameterBindings(),
                        owner.getLoadQueryInfluencers(),
                        owner.getFactory().getSqlTranslationEngine(),
                        true)
                .translate();
    }

    /** A selected item: a leaf by its number, or else a constructor call or a tuple with its parts. */
    private record Item(String name, int leaf, @Nullable Class<?> constructed, List<Item> parts) {

        boolean isTuple() {
            return leaf < 0 && constructed == null;
        }
    }
}
