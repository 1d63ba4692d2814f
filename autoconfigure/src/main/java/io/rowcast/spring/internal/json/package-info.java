/** Writes batches and failures as JSON, for any transport. It needs Jackson, which an application may lack. */
@NullMarked
package io.rowcast.spring.internal.json;

import org.jspecify.annotations.NullMarked;
