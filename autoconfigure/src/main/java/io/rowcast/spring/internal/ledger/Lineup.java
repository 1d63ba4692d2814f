package io.rowcast.spring.internal.ledger;

import io.rowcast.Row;
import io.rowcast.engine.Column;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.mapping.RowMappingException;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.NumberUtils;

/** Fits batches from before a query or its table was edited to the row type of today, which reads cells by position. */
final class Lineup {

    private static final int NONE = -1;

    /** What PostgreSQL calls a column that has no name. */
    private static final String UNNAMED = "?column?";

    /** Each holds all values of those before it. */
    private static final List<Class<?>> WIDENING = List.of(Short.class, Integer.class, Long.class, BigDecimal.class);

    private final Recipient recipient;
    private final List<Column> columns;
    private final List<String> names;
    private final long editedAfter;

    Lineup(Recipient recipient, List<Column> columns, long editedAfter) {
        this.recipient = recipient;
        this.columns = columns;
        this.names = columns.stream().map(Column::name).toList();
        this.editedAfter = editedAfter;
    }

    /** The recipient for this batch. A row fails to map if its type needs a column that cannot be told for certain. */
    Recipient recipientOf(StoredBatch batch) {
        List<Column> stored = batch.columns();
        RowMapper mapper = recipient.mapper();
        if (isAsToday(batch)) {
            return recipient;
        }
        int[] sources =
                columns.stream().mapToInt(column -> source(column, stored)).toArray();
        RowMapper linedUp = row -> mapper.map(new LinedUp(row, sources));
        return recipient.with(linedUp.describedAs("the row type, since the query was edited"), stored.size());
    }

    /** Whether today's recipient takes its rows as they are. */
    boolean isAsToday(StoredBatch batch) {
        return recipient.mapper().equals(RowMapper.UNMAPPED)
                || (batch.sequence() > editedAfter && isCurrent(batch.columns()));
    }

    private boolean isCurrent(List<Column> stored) {
        return stored.size() == columns.size()
                && IntStream.range(0, stored.size())
                        .allMatch(i ->
                                stored.get(i).name().equals(names.get(i)) && sameType(stored.get(i), columns.get(i)));
    }

    private int source(Column column, List<Column> stored) {
        String name = column.name();
        int[] named = IntStream.range(0, stored.size())
                .filter(i -> stored.get(i).name().equals(name))
                .toArray();
        if (named.length != 1 || names.indexOf(name) != names.lastIndexOf(name) || name.equals(UNNAMED)) {
            return NONE;
        }
        Column old = stored.get(named[0]);
        int width = WIDENING.indexOf(old.javaType());
        return sameType(old, column) || (width >= 0 && width < WIDENING.indexOf(column.javaType())) ? named[0] : NONE;
    }

    private static boolean sameType(Column one, Column other) {
        return one.javaType() == other.javaType() && one.elementJavaType().equals(other.elementJavaType());
    }

    /** An old row, with its cells where the query has them now. */
    private final class LinedUp implements Row {

        private final Row old;
        private final int[] sources;

        LinedUp(Row old, int[] sources) {
            this.old = old;
            this.sources = sources;
        }

        @Override
        public @Nullable Object get(int position) {
            if (sources[position] == NONE) {
                throw new RowMappingException(
                        "the row was stored before the query or its table was edited, and has no one" + " column '"
                                + names.get(position) + "' of type "
                                + columns.get(position).type());
            }
            Object value = old.get(sources[position]);
            Class<?> type = columns.get(position).javaType();
            if (type != Object.class && (value instanceof Short || value instanceof Integer || value instanceof Long)) {
                return NumberUtils.convertNumberToTargetClass((Number) value, type.asSubclass(Number.class));
            }
            return value;
        }

        @Override
        public @Nullable Object get(String name) {
            return old.get(name);
        }

        @Override
        public <T> @Nullable T get(String name, Class<T> type) {
            return old.get(name, type);
        }

        @Override
        public List<String> columns() {
            return names;
        }
    }
}
