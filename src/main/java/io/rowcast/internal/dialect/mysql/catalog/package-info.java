/** Reads MySQL's tables from DDL or from a server. */
@NullMarked
package io.rowcast.internal.dialect.mysql.catalog;

import org.jspecify.annotations.NullMarked;
