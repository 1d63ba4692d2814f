package io.rowcast.spring.internal.mapping;

import io.rowcast.Row;
import io.rowcast.engine.Column;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * One thing that a query's row offers: a cell, an attribute, an entity or a constructed object.
 *
 * @param name its column name, alias or attribute name; empty without one
 */
public record ResultValue(String name, ResolvableType type, RowMapper reader) {

    /** What a cell that may have any class can be asked for. */
    private static final List<Class<?>> READABLE =
            List.of(Number.class, String.class, Boolean.class, byte[].class, UUID.class, Temporal.class);

    /** The cells of a result, as they are. */
    public static List<ResultValue> cells(List<Column> columns) {
        List<ResultValue> values = new ArrayList<>();
        for (Column column : columns) {
            int position = values.size();
            ResolvableType type = column.elementJavaType()
                    .map(element -> ResolvableType.forClassWithGenerics(List.class, element))
                    .orElseGet(() -> ResolvableType.forClass(column.javaType()));
            RowMapper reader = column.javaType() == Object.class ? new AnyCell(position) : row -> row.get(position);
            values.add(new ResultValue(column.name(), type, reader));
        }
        return values;
    }

    /** Reads it as another type, if values of its own type can be converted to that. */
    Optional<RowMapper> as(ResolvableType target) {
        Class<?> wanted = ClassUtils.resolvePrimitiveIfNecessary(target.toClass());
        if (reader instanceof AnyCell
                && (wanted.isEnum() || READABLE.stream().anyMatch(kind -> kind.isAssignableFrom(wanted)))) {
            return new ResultValue(name, ResolvableType.forClass(wanted), row -> row.get(name, wanted)).as(target);
        }
        return Conversions.between(type, target).map(conversion -> {
            boolean primitive = target.toClass().isPrimitive();
            RowMapper converting = row -> {
                Object value = reader.map(row);
                if (value == null && primitive) {
                    throw new NullPointerException("NULL for a primitive");
                }
                return value == null ? null : conversion.apply(value);
            };
            return converting.describedAs(target + (name.isEmpty() ? "" : " for '" + name + "'"));
        });
    }

    @Override
    public String toString() {
        return (name + " " + type.toClass().getSimpleName()).strip();
    }

    /** A cell whose class only its row tells, as in SQLite. */
    private record AnyCell(int position) implements RowMapper {
        @Override
        public @Nullable Object map(Row row) {
            return row.get(position);
        }
    }
}
