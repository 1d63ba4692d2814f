/** What a Spring application uses to subscribe to queries. */
@NullMarked
package io.rowcast.spring;

import org.jspecify.annotations.NullMarked;
