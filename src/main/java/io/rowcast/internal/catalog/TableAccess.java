package io.rowcast.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one role may read of one table. A value: if it is unchanged, so is what the role sees.
 *
 * @param denial why it may read nothing, with the grant that mends that; null if it may read some column
 * @param columns the positions of those that it may read
 * @param rule null if the table has no row security, or the role is exempt. A view has one, with an
 *     obstacle, if a rule applies to a table that it reads
 * @param basis a digest of what else decides the rows: the functions, views, grants and policies that reading them
 *     involves. Empty if there are none
 */
public record TableAccess(
        @Nullable String denial,
        List<Integer> columns,
        @Nullable RowRule rule,
        String basis) {}
