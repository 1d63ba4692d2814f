package io.rowcast.internal.plan;

import io.rowcast.internal.type.SqlType;

/**
 * One aggregate call. FILTER is part of its input, which is NULL for a row that is left out. A value, because it is part of
 * a plan's identity.
 *
 * @param input the position of its argument in an input row; {@link #ROWS} for {@code count(*)}
 */
public record Aggregate(String name, int input, SqlType type) {

    public static final int ROWS = -1;
}
