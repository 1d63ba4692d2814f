package io.rowcast.spring.internal.durable;

import io.rowcast.spring.internal.post.Address;
import org.jspecify.annotations.Nullable;

/**
 * Where a member comes from that another instance owns.
 *
 * @param mark how much news this instance had heard when it asked
 * @param serving null while its query is refused
 */
public record Told(Address owner, long mark, @Nullable Serving serving) {}
