package io.rowcast.spring.internal.read;

import io.rowcast.engine.AccessRules;
import java.util.Set;

/**
 * Who may read what, as the database has said.
 *
 * @param ownRole the one that Rowcast's connections have
 * @param version counts from 1. It grows when they have changed, or have been unknown for too long
 * @param assumable the roles that the connections have been found able to take under them. Thread-safe
 */
public record Rules(AccessRules access, String ownRole, long version, Set<String> assumable) {}
