/** Asks SQLite what the engine cannot know. */
@NullMarked
package io.rowcast.internal.dialect.sqlite.read;

import org.jspecify.annotations.NullMarked;
