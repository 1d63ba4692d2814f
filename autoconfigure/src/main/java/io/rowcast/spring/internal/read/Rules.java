package io.rowcast.spring.internal.read;

import io.rowcast.engine.AccessRules;

/**
 * Who may read what, as the database has said.
 *
 * @param ownRole the one that Rowcast's connections have
 * @param askedAt by {@link System#nanoTime}. All that was committed before then is in them
 */
public record Rules(AccessRules access, String ownRole, long askedAt) {}
