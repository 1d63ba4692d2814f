/** PostgreSQL's dialect, assembled from the packages below this one. */
@NullMarked
package io.rowcast.internal.dialect.postgres;

import org.jspecify.annotations.NullMarked;
