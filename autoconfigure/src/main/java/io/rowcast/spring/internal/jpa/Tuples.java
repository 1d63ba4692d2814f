package io.rowcast.spring.internal.jpa;

import io.rowcast.spring.internal.mapping.ResultValue;
import io.rowcast.spring.internal.mapping.RowMapper;
import jakarta.persistence.Tuple;
import jakarta.persistence.TupleElement;
import java.util.List;
import java.util.Optional;
import org.hibernate.query.sqm.tree.select.SqmJpaCompoundSelection;
import org.hibernate.query.sqm.tree.select.SqmQuerySpec;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.query.sqm.tree.select.SqmSelection;
import org.hibernate.sql.results.internal.TupleImpl;
import org.hibernate.sql.results.internal.TupleMetadata;
import org.jspecify.annotations.Nullable;

/** Makes a query's rows into a {@link Tuple} or an {@code Object[]}, as Hibernate does. */
final class Tuples {

    private final @Nullable Class<?> resultType;
    private final TupleElement<?>[] elements;
    private final @Nullable String[] aliases;

    Tuples(SqmSelectStatement<?> statement) {
        SqmQuerySpec<?> first = statement.getQueryPart().getFirstQuerySpec();
        List<SqmSelection<?>> selections = first.getSelectClause().getSelections();
        // A Criteria query that was made from HQL does not keep the type that it was asked for.
        this.resultType = selections.size() > 1 && statement.getResultType() != Tuple.class
                ? Object[].class
                : statement.getResultType();
        if (selections.isEmpty()) {
            this.elements = new TupleElement<?>[] {first.getRootList().get(0)};
            this.aliases = new String[1];
        } else if (selections.size() == 1
                && selections.get(0).getSelectableNode() instanceof SqmJpaCompoundSelection<?> compound) {
            this.elements = compound.getSelectionItems().toArray(TupleElement<?>[]::new);
            this.aliases = compound.getSelectionItems().stream()
                    .map(TupleElement::getAlias)
                    .toArray(String[]::new);
        } else {
            this.elements =
                    selections.stream().map(SqmSelection::getSelectableNode).toArray(TupleElement<?>[]::new);
            this.aliases = selections.stream().map(SqmSelection::getAlias).toArray(String[]::new);
        }
    }

    static boolean isTuple(Class<?> type) {
        return type == Tuple.class || type == Object[].class;
    }

    /** The query's own result type, if it is one of the two. */
    Optional<Class<?>> declared() {
        return Optional.<Class<?>>ofNullable(resultType).filter(Tuples::isTuple);
    }

    RowMapper mapper(Class<?> type, List<ResultValue> values) {
        List<RowMapper> readers = values.stream()
                .map(value -> value.reader().describedAs("the tuple's element " + value))
                .toList();
        if (type == Object[].class) {
            return row -> RowMapper.mapAll(readers, row);
        }
        TupleMetadata metadata = new TupleMetadata(elements, aliases);
        return row -> new TupleImpl(metadata, RowMapper.mapAll(readers, row));
    }
}
