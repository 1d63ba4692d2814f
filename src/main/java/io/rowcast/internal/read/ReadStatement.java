package io.rowcast.internal.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT that is ready for JDBC.
 *
 * @param binds for each {@code ?}, the database's text of its value, to be sent without a type
 */
public record ReadStatement(String sql, List<@Nullable String> binds) {}
