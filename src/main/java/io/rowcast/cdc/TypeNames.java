package io.rowcast.cdc;

import io.rowcast.engine.Column;

/** The database's names for the types of columns. */
final class TypeNames {

    private TypeNames() {}

    /** That of an array's elements, or else the column's own. */
    static String ofElement(Column column) {
        String name = column.type();
        return name.endsWith("[]") ? name.substring(0, name.length() - 2) : name;
    }
}
