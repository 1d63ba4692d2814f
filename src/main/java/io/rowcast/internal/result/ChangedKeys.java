package io.rowcast.internal.result;

import java.util.LinkedHashSet;
import java.util.Set;

/** Which rows of a result that is kept have changed since it was last stored. */
public final class ChangedKeys {

    /** So many removed rows are worth remembering even for a result that has none left. */
    private static final int SLACK = 1024;

    private final Runnable onChange;
    private Set<RowKey> keys = new LinkedHashSet<>();
    private boolean all;

    /** The action is run for every change. */
    public ChangedKeys(Runnable onChange) {
        this.onChange = onChange;
    }

    /** Something other than a row has changed. */
    public void touch() {
        onChange.run();
    }

    /** Once more rows have changed than the result has, it is cheaper to store it anew. */
    public void add(RowKey key, int rowsInResult) {
        if (!all && keys.add(key) && keys.size() > rowsInResult + SLACK) {
            addAll();
        }
        touch();
    }

    public void addAll() {
        all = true;
        keys = new LinkedHashSet<>();
        touch();
    }

    public boolean isAll() {
        return all;
    }

    public Set<RowKey> keys() {
        return keys;
    }

    public void clear() {
        all = false;
        keys = new LinkedHashSet<>();
    }
}
