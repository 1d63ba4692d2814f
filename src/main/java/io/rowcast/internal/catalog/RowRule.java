package io.rowcast.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The policies that apply when one role reads one table. A row must meet a permissive one, and all restrictive ones. Lists are
 * sorted, so that the text of equal rules is equal.
 *
 * @param permissive their USING clauses, as SQL over the table under its own name
 * @param functions the user's functions that they call, at any depth
 * @param tables those that they name, also through views
 * @param obstacle why their text does not tell all, as when it uses a user's operator or cast; else null
 */
public record RowRule(
        List<String> permissive,
        List<String> restrictive,
        List<Function> functions,
        List<QualifiedName> tables,
        @Nullable String obstacle) {

    /**
     * A function of the user's.
     *
     * @param onSearchPath whether its name alone means it
     * @param body the one statement of a function in SQL that has no parameters and no SET clause, gives one value and runs as
     *     its invoker, who may call it; else null
     * @param returnType as a cast would name it
     */
    public record Function(
            QualifiedName name,
            boolean onSearchPath,
            @Nullable String body,
            String returnType) {}
}
