/** One application on PostgreSQL, made of the manual's examples. */
@NullMarked
package io.rowcast.manual.shop;

import org.jspecify.annotations.NullMarked;
