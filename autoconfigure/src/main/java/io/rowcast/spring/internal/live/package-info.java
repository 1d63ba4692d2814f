/** Plans subscriptions and starts them: declared ones, those made while the application runs, and feeds. */
@NullMarked
package io.rowcast.spring.internal.live;

import org.jspecify.annotations.NullMarked;
