/** The README's application. */
@NullMarked
package io.rowcast.manual.quickstart;

import org.jspecify.annotations.NullMarked;
