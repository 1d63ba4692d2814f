package io.rowcast.internal.sql;

/** One item of ORDER BY. */
record Sort(Cell value, boolean descending, boolean nullsFirst) {

    Sort withValue(Cell newValue) {
        return new Sort(newValue, descending, nullsFirst);
    }
}
