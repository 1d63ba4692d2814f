package io.rowcast.spring.internal.setup;

/** What reads PostgreSQL's replication slot. Those with the same plugin can take turns at one slot. */
public enum SlotReader {
    DEBEZIUM("pgoutput"),
    PGOUTPUT("pgoutput"),
    WAL2JSON("wal2json");

    private final String plugin;

    SlotReader(String plugin) {
        this.plugin = plugin;
    }

    public String plugin() {
        return plugin;
    }
}
