/** A PostgreSQL server that lives as long as a test run or the demo. */
@NullMarked
package io.rowcast.throwaway;

import org.jspecify.annotations.NullMarked;
