/** What a subscription asks for, however it was made. It is the state of a {@code LiveQuery}. */
@NullMarked
package io.rowcast.spring.internal.definition;

import org.jspecify.annotations.NullMarked;
