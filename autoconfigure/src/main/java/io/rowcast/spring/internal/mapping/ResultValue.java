package io.rowcast.spring.internal.mapping;

import io.rowcast.engine.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.core.ResolvableType;

/**
 * One thing that a query's row offers: a cell, an attribute, an entity or a constructed object.
 *
 * @param name its column name, alias or attribute name; empty without one
 */
public record ResultValue(String name, ResolvableType type, RowMapper reader) {

    /** The cells of a result, as they are. */
    public static List<ResultValue> cells(List<Column> columns) {
        List<ResultValue> values = new ArrayList<>();
        for (Column column : columns) {
            int position = values.size();
            ResolvableType type = column.elementJavaType()
                    .map(element -> ResolvableType.forClassWithGenerics(List.class, element))
                    .orElseGet(() -> ResolvableType.forClass(column.javaType()));
            values.add(new ResultValue(column.name(), type, row -> row.get(position)));
        }
        return values;
    }

    /** Reads it as another type, if values of its own type can be converted to that. */
    public Optional<RowMapper> as(ResolvableType target) {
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
}
