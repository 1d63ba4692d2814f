package io.rowcast.internal.read;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession.Calls;
import io.rowcast.internal.dialect.ReadSession.Relation;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A query, with what the database says that it reads and calls.
 *
 * @param views the definition of each view among the relations
 */
record Reading(
        Dialect dialect,
        DatabaseSchema schema,
        List<Token> query,
        Binds binds,
        List<Relation> relations,
        Map<QualifiedName, List<Token>> views,
        Calls calls) {

    String stored(Token name) {
        return dialect.storedName(name.text());
    }

    /** The relation that a name in a FROM clause stands for, unless it is a WITH query's. */
    Optional<Relation> relation(List<Token> parts) {
        String name = stored(parts.get(parts.size() - 1));
        List<String> schemas = parts.size() > 1 ? List.of(stored(parts.get(parts.size() - 2))) : schema.searchPath();
        return schemas.stream()
                .flatMap(candidate -> relations.stream()
                        .filter(relation ->
                                !relation.inherited() && relation.name().equals(new QualifiedName(candidate, name))))
                .findFirst();
    }
}
