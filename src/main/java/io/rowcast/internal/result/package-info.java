/** How the cells of a result row are laid out, and how subscribers see them. */
@NullMarked
package io.rowcast.internal.result;

import org.jspecify.annotations.NullMarked;
