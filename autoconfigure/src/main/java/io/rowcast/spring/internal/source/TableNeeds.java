package io.rowcast.spring.internal.source;

import io.rowcast.engine.Table;
import java.util.Set;

/**
 * What the declared subscriptions need of the source.
 *
 * @param tables all that they read
 * @param withFullOldRows those that a subscription reads which does not allow REREAD
 */
public record TableNeeds(Set<Table> tables, Set<Table> withFullOldRows) {}
