package io.rowcast.engine;

/**
 * Where a subscription is stored.
 *
 * @param state the name of the map that it shares with equal queries
 * @param member what tells it from the others there
 */
record Durability(String state, long member) {}
