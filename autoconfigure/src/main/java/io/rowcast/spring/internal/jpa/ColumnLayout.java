package io.rowcast.spring.internal.jpa;

import io.rowcast.engine.Column;
import io.rowcast.spring.internal.mapping.RowTypes;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.type.descriptor.jdbc.JdbcType;

/** Where a result holds the columns and formulas of a mapping. */
@FunctionalInterface
interface ColumnLayout {

    /**
     * The position in the select list.
     *
     * @param attribute the name of the attribute that it is read for
     * @throws RowcastException if the result lacks it
     */
    int position(SelectableMapping column, String attribute);

    /** Where it holds the associated entity, if the query fetches that. */
    default Optional<ColumnLayout> joined(EntityAssociationMapping association) {
        return Optional.empty();
    }

    /** For the user's SQL: by column name, and a formula by its attribute's name. */
    static ColumnLayout byName(List<Column> columns) {
        List<String> names = columns.stream().map(Column::name).toList();
        return (column, attribute) -> {
            String name = column.isFormula() ? attribute : stored(column.getSelectionExpression());
            int position = IntStream.range(0, names.size())
                    .filter(i -> column.isFormula()
                            ? RowTypes.sameWords(names.get(i), name)
                            : names.get(i).equals(name))
                    .boxed()
                    .findFirst()
                    // Other databases fold names in other ways.
                    .or(() -> IntStream.range(0, names.size())
                            .filter(i -> names.get(i).equalsIgnoreCase(name))
                            .boxed()
                            .findFirst())
                    .orElseThrow(() -> RowTypes.mismatch("attribute '" + attribute + "' needs a column named '" + name
                            + "', but the query selects " + names));
            if (!fits(
                    column.getJdbcMapping().getJdbcType(), columns.get(position).javaType())) {
                throw RowTypes.mismatch("attribute '" + attribute + "' cannot be read from " + columns.get(position));
            }
            return position;
        };
    }

    private static String stored(String identifier) {
        return identifier.startsWith("\"") || identifier.startsWith("`")
                ? identifier.substring(1, identifier.length() - 1)
                : identifier.toLowerCase(Locale.ROOT);
    }

    private static boolean fits(JdbcType type, Class<?> cell) {
        if (cell == Object.class) {
            return true;
        }
        if (type.isNumber()) {
            return Number.class.isAssignableFrom(cell);
        }
        if (type.isBoolean()) {
            return cell == Boolean.class;
        }
        // A time with a zone arrives as text.
        return Temporal.class.isAssignableFrom(cell) ? type.isTemporal() : type.isArray() == (cell == List.class);
    }
}
