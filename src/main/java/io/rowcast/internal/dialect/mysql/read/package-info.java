/** Asks MySQL for rows, at a known place in its binary log. */
@NullMarked
package io.rowcast.internal.dialect.mysql.read;

import org.jspecify.annotations.NullMarked;
