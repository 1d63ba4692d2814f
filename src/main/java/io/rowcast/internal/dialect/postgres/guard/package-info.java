/**
 * Decides whether SQL from a client may run. The server does not see the text until it has passed, because even parsing
 * it would lock tables, run input functions and tell which names exist. So names are found among the tokens and looked
 * up in the system catalogs, and one that could mean several things must be harmless in each meaning.
 */
@NullMarked
package io.rowcast.internal.dialect.postgres.guard;

import org.jspecify.annotations.NullMarked;
