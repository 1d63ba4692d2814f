/** Starts MySQL or MariaDB for the tests. */
@NullMarked
package io.rowcast.throwaway.mysql;

import org.jspecify.annotations.NullMarked;
