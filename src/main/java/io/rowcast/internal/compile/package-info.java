/** From SQL and binds to shared programs. Known SQL skips the parser, and equivalent queries get the same objects. */
@NullMarked
package io.rowcast.internal.compile;

import org.jspecify.annotations.NullMarked;
