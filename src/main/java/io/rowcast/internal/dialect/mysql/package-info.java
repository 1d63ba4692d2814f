/** MySQL and MariaDB. */
@NullMarked
package io.rowcast.internal.dialect.mysql;

import org.jspecify.annotations.NullMarked;
