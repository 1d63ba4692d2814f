/**
 * Reads change streams into the engine's transactions. {@link io.rowcast.cdc.ChangeParser} is the way in.
 *
 * <p>Each format has a class for its messages and one for its values. They share {@code StreamParser}, which gives errors
 * their place; {@code Feed}, which makes transactions; and {@code StreamTable}, which makes row changes. All of them use
 * only the engine's public API, as a parser of your own would.
 */
@NullMarked
package io.rowcast.cdc;

import org.jspecify.annotations.NullMarked;
