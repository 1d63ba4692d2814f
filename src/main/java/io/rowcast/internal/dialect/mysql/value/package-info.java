/** MySQL's types, their text and their collations. */
@NullMarked
package io.rowcast.internal.dialect.mysql.value;

import org.jspecify.annotations.NullMarked;
