/** What several dialects are built from. */
@NullMarked
package io.rowcast.internal.dialect.common;

import org.jspecify.annotations.NullMarked;
