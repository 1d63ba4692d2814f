package io.rowcast.internal.catalog;

/** The name of a table or type as the database stores it: case already folded, quotes removed. */
public record QualifiedName(String schema, String name) {

    @Override
    public String toString() {
        return schema + "." + name;
    }
}
