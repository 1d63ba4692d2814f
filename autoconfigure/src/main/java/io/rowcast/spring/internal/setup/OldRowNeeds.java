package io.rowcast.spring.internal.setup;

import io.rowcast.engine.Table;
import java.util.Set;

/**
 * What the declared subscriptions need of the old row of an update or a delete.
 *
 * @param whole the tables that cannot do without a full replica identity
 * @param primaryKey those that need at least the primary key, because a subscription on them does not allow REREAD
 */
public record OldRowNeeds(Set<Table> whole, Set<Table> primaryKey) {}
