package io.rowcast.engine;

import io.rowcast.Tier;

/** A registered subscription. The engine hands out one instance for each, so it can be a map's key. */
public interface Registration {

    String id();

    String consumer();

    Tier tier();
}
