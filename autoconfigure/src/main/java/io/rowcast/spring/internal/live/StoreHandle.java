package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.post.Post;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.Stores;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The store, from one plan to one stop. One that does not exist yet is made only when it is needed. Thread-safe. */
final class StoreHandle {

    private final Stores stores;
    private final byte[] ownSecret;
    private final Post post;
    private final boolean oneShard;
    private final AtomicReference<@Nullable Store> store = new AtomicReference<>();
    private volatile @Nullable Bookmark lastBookmark;
    private volatile boolean closed;

    /** @param ownSecret for opaque keys while there is no store, and for a new store, so that no key changes with it */
    StoreHandle(Stores stores, byte[] ownSecret) {
        this(stores, ownSecret, new Post(stores::mailbox, stores.threads()), false);
    }

    private StoreHandle(Stores stores, byte[] ownSecret, Post post, boolean oneShard) {
        this.stores = stores;
        this.ownSecret = ownSecret.clone();
        this.post = post;
        this.oneShard = oneShard;
    }

    /** For one shard of this open store. Closing it closes only that shard. */
    StoreHandle forShard(Store shard) {
        StoreHandle part = new StoreHandle(stores, ownSecret, post, true);
        part.store.set(shard);
        return part;
    }

    /** Null if there is none. */
    @Nullable
    Store existing() {
        return isOpen() || stores.exists() ? open() : null;
    }

    synchronized Store open() {
        Store opened = store.get();
        if (opened == null && !closed) {
            opened = stores.open(ownSecret);
            store.set(opened);
        }
        if (opened == null || closed) {
            close();
            throw Waits.unavailable("Rowcast has stopped");
        }
        return opened;
    }

    /** It works without a store. */
    Post post() {
        return post;
    }

    boolean isOneShard() {
        return oneShard;
    }

    boolean isOpen() {
        return store.get() != null;
    }

    byte[] keySecret() {
        Store opened = store.get();
        return opened == null ? ownSecret.clone() : opened.keySecret();
    }

    boolean hasOwnSecret() {
        return MessageDigest.isEqual(ownSecret, keySecret());
    }

    /** Where the store stands now; null if it is not open, or has never committed. */
    @Nullable
    Bookmark bookmark() {
        Store opened = store.get();
        Bookmark bookmark = opened == null ? null : bookmarkOf(opened.head());
        lastBookmark = bookmark;
        return bookmark;
    }

    /** Whether somebody else has committed since capture was told where to go on. */
    boolean hasMoved(Head head) {
        return !Objects.equals(lastBookmark, bookmarkOf(head));
    }

    /** Does not wait for an opening that is under way, which then closes it. */
    void close() {
        close(false);
    }

    /** @param returning as for {@link Post#close} */
    void close(boolean returning) {
        closed = true;
        if (!oneShard) {
            post.close(returning);
        }
        Store opened = store.getAndSet(null);
        if (opened != null) {
            opened.close();
        }
    }

    private static @Nullable Bookmark bookmarkOf(Head head) {
        String position = head.position();
        return position == null ? null : new Bookmark(position, Objects.requireNonNull(head.sourceIdentity()));
    }
}
