package io.rowcast.benchmarks.retain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change of one row, whose first cell is its key. An insert has no row before, and a delete none after. */
record Write(
        String table,
        @Nullable List<Object> before,
        @Nullable List<Object> after) {}
