package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.setup.Deadline;

/** What the HTTP side of one instance hears from that of the others. */
public interface Clients {

    /** Another instance has a new reader of the durable subscription with this key. It must not wait. */
    void readerElsewhere(long key);

    /** An empty letter if the request is not about a subscription of this instance's. */
    Letter answer(Letter request, Deadline deadline);
}
