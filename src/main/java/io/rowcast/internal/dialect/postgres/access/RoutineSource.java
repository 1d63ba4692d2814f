package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.QualifiedName;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user's function as it was read. Its body is looked into only if something calls it.
 *
 * @param plain whether it is in SQL, has no parameters and no SET clause, and gives one value of a base or enum type
 * @param ownPath whether it sets its own search path
 * @param source its body, if that is in SQL or PL/pgSQL; else empty
 * @param declaration whatever else about it can change its answer
 * @param bound what was looked up when it was created
 */
record RoutineSource(
        QualifiedName name,
        boolean onSearchPath,
        int requiredArguments,
        int arguments,
        String returnType,
        boolean plain,
        boolean ownPath,
        Set<String> executors,
        @Nullable String runsAs,
        boolean boundLate,
        String source,
        String declaration,
        Uses bound) {}
