package io.rowcast.spring.crash;

import java.util.List;

/** What a crash run does to the victim or its servers. */
enum Blow {
    /** The first start, while it creates the store's tables. */
    KILL_IN_MIGRATION,
    /** The first start, once the server has made the slot. */
    KILL_AFTER_SLOT_CREATION,
    /** The first start, with the first snapshot in the store's open transaction. */
    KILL_IN_FIRST_SNAPSHOT,
    /** A later start, at a seeded one of its requests to the database. */
    KILL_IN_START_UP,
    KILL_AT_RANDOM,
    KILL_BEFORE_STORE_TRANSACTION,
    KILL_IN_STORE_TRANSACTION,
    KILL_BEFORE_PUBLISHING,
    KILL_BEFORE_RELEASING_THE_SOURCE,
    KILL_IN_LISTENER_TRANSACTION,
    KILL_AFTER_LISTENER_COMMIT,
    KILL_AFTER_BROKER_ACKNOWLEDGEMENT,
    KILL_IN_MERGE,
    /** The victim lives, and cannot tell whether the store committed. */
    LOSE_STORE_COMMIT_ANSWER,
    /** The same for a listener's transaction. */
    LOSE_LISTENER_COMMIT_ANSWER,
    RESTART_POSTGRES,
    /** An immediate stop, after which the slot is back at its last checkpoint. */
    CRASH_POSTGRES,
    KILL_BROKER;

    static final List<Blow> OF_FIRST_START =
            List.of(KILL_AFTER_SLOT_CREATION, KILL_IN_MIGRATION, KILL_IN_FIRST_SNAPSHOT);

    boolean killsVictim() {
        return compareTo(KILL_IN_MERGE) <= 0;
    }
}
