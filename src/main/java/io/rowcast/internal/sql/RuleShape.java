package io.rowcast.internal.sql;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A read rule of the application's, without its values. Callers whose rules have one shape share their plans.
 *
 * @param alias the stored name by which the condition knows the table
 * @param condition as in a policy, with {@code $1} for the first bind. Each table in it has its schema
 * @param tables those that the condition names
 * @param obstacle why it cannot be folded, if that is known already
 */
public record RuleShape(
        QualifiedName table,
        String alias,
        String condition,
        List<SqlType> bindTypes,
        List<QualifiedName> tables,
        @Nullable String obstacle) {}
