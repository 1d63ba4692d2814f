package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.QualifiedName;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a policy, view or function refers to, in a fixed order.
 *
 * @param routines their signatures
 * @param obstacle what it does that its text does not tell, as a phrase that follows its name
 */
record Uses(
        List<QualifiedName> relations,
        List<String> routines,
        @Nullable String obstacle) {

    static final Comparator<QualifiedName> BY_NAME =
            Comparator.comparing(QualifiedName::schema).thenComparing(QualifiedName::name);

    static final Uses NOTHING = new Uses(List.of(), List.of(), null);

    Uses {
        relations = relations.stream().distinct().sorted(BY_NAME).toList();
        routines = routines.stream().distinct().sorted().toList();
    }

    Uses and(Uses other) {
        return new Uses(
                Stream.concat(relations.stream(), other.relations.stream()).toList(),
                Stream.concat(routines.stream(), other.routines.stream()).toList(),
                obstacle == null ? other.obstacle : obstacle);
    }
}
