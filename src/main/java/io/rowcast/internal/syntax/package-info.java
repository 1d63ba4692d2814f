/** The tokens and untyped expressions of a query: what the analyzer and a dialect say to each other. */
@NullMarked
package io.rowcast.internal.syntax;

import org.jspecify.annotations.NullMarked;
