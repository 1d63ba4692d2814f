/** The {@code match} command: the engine on a file or a pipe, with no database and no Spring context. */
@NullMarked
package io.rowcast.server.internal.match;

import org.jspecify.annotations.NullMarked;
