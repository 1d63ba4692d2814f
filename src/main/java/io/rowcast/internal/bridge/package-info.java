/**
 * What Rowcast's own starter needs of the core beyond its public API. It is the only internal package that the starter may use,
 * and like the others it changes without notice.
 */
@NullMarked
package io.rowcast.internal.bridge;

import org.jspecify.annotations.NullMarked;
