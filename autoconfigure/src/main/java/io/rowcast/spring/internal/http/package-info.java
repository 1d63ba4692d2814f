/**
 * Serves subscriptions as server-sent events, on Spring MVC.
 *
 * <p>A {@link io.rowcast.spring.internal.http.HttpSubscription} is what a client knows by its id. Its current {@link
 * io.rowcast.spring.internal.http.Incarnation} turns a feed's entries into events and retains the latest. An {@link
 * io.rowcast.spring.internal.http.EventStream} pulls one event at a time, and only while its {@link
 * io.rowcast.spring.internal.http.ServletChannel} takes bytes, so whatever a client has not read waits in the feed.
 */
@NullMarked
package io.rowcast.spring.internal.http;

import org.jspecify.annotations.NullMarked;
