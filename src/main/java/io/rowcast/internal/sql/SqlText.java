package io.rowcast.internal.sql;

import java.util.List;

/**
 * A query that is ready for the parser.
 *
 * @param bindCount how many values it takes: the number of {@code ?}, the highest {@code $n}, or the distinct names
 * @param bindNames for {@code :name} placeholders, the name of each bind in order of first use; else empty
 */
public record SqlText(String sql, int bindCount, List<String> bindNames) {}
