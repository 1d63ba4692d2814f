package io.rowcast.engine;

import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.List;
import java.util.Optional;

/** A column of a table or of a query's result. */
public final class Column {

    private final String name;
    private final SqlType type;
    private final boolean generated;

    Column(String name, SqlType type, boolean generated) {
        this.name = name;
        this.type = type;
        this.generated = generated;
    }

    /** The name that the database gives it, without quotes. */
    public String name() {
        return name;
    }

    /** The database's name for its type, without modifiers: {@code numeric}, {@code text[]}. A domain gives its base. */
    public String type() {
        return type.name();
    }

    /** What its type is declared with: a length, a numeric's precision and scale, or a time's fractional digits; or nothing. */
    public List<Integer> modifiers() {
        SqlType declared = type.element() == null ? type : type.elementType();
        if (declared.precision() == SqlType.UNSET) {
            return List.of();
        }
        return declared.kind() == TypeKind.NUMERIC
                ? List.of(declared.precision(), declared.scale())
                : List.of(declared.precision());
    }

    /** The class of its values. A numeric NaN or infinity is the exception: it is a {@link Double}. */
    public Class<?> javaType() {
        return type.kind().javaType();
    }

    /** For an array, the class of its innermost elements. */
    public Optional<Class<?>> elementJavaType() {
        return Optional.ofNullable(type.element()).map(element -> element.kind().javaType());
    }

    /** The labels of an enum, or of an array's, in their order; else nothing. */
    public List<String> labels() {
        return (type.element() == null ? type : type.elementType()).labels();
    }

    /** Whether it is a table's column that the database computes from others. */
    public boolean generated() {
        return generated;
    }

    @Override
    public String toString() {
        return name + " " + type;
    }

    SqlType sqlType() {
        return type;
    }
}
