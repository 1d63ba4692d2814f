package io.rowcast.spring.crash;

/** What befalls three instances. After each, all three run again. */
enum Upset {
    KILL_HOLDER,
    /** With SIGSTOP, until another has taken over. Its connections stay open. */
    PAUSE_HOLDER,
    /** Each in turn stops in order, and comes back as the newer release. */
    ROLLING_RESTART,
    STOP_HOLDER,
    KILL_FOLLOWER,
    PAUSE_FOLLOWER,
    /** The second is killed as soon as it has the lease. */
    KILL_HOLDER_AND_SUCCESSOR,
    CRASH_POSTGRES
}
