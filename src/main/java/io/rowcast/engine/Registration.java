package io.rowcast.engine;

import io.rowcast.Tier;
import org.jspecify.annotations.Nullable;

/** A registered subscription. The engine hands out one instance for each, so it can be a map's key. */
public interface Registration {

    /** The request's id, or else one that the engine has made up. */
    String id();

    /** The consumer of its request. */
    String consumer();

    /** It may change to REREAD, if the request allows that. Any thread may ask. */
    Tier tier();

    /** Why the tier is REREAD; null for any other. */
    @Nullable
    String reason();

    /** Whether the engine itself applies a read rule to it. If its caller has one that is not folded, the database does. */
    boolean isRuleFolded();
}
