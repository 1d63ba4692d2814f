package io.rowcast.spring.oracle;

/** What the writers write. Each piece of SQL, which may be several statements, takes effect whole or not at all. */
interface Workload {

    /** Brings the tables up to a size at which snapshots span batches. */
    String fill(Dice dice);

    /** Locks only rows, so that its transaction can stay open while others read. */
    String write(Dice dice);

    /** Truncates tables and writes to them again. */
    String truncate(Dice dice);
}
