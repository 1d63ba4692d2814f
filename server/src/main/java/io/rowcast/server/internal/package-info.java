/** What has to be public for Tomcat's sake. */
@NullMarked
package io.rowcast.server.internal;

import org.jspecify.annotations.NullMarked;
