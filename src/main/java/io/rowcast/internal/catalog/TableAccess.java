package io.rowcast.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one role may read of one table. A value: if it is unchanged, so is what the role sees.
 *
 * @param denial why it may read nothing, with the grant that mends that; null if it may read some column
 * @param columns the positions of those that it may read
 * @param rule null if the table has no row security, or the role is exempt
 */
public record TableAccess(
        @Nullable String denial, List<Integer> columns, @Nullable RowRule rule) {}
