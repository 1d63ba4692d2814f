package io.rowcast.engine;

import io.rowcast.Tier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the engine would serve a query. */
public sealed interface QueryDescription permits Planner.Description {

    /** The tier at which it would start. */
    Tier tier();

    /** Why the tier is REREAD; null for any other. */
    @Nullable
    String reason();

    /** Whether it would begin with the current rows: because the request asks for that, or the query is an aggregate. */
    boolean hasSnapshot();

    /** As {@link Registration#isRuleFolded}. */
    boolean isRuleFolded();

    /** Whether its caller, if it has one, reads the same under these rules as under those of its request. */
    boolean isCurrent(AccessRules rules);

    /** The tables whose changes it needs, with those that its caller's policies read. */
    List<Table> tables();

    /** The result's columns. */
    List<Column> columns();

    /** The table columns that its filter and its select list read. */
    List<Column> columnsRead();

    /** How the index finds it, for people to read: {@code equality on status, range on total}, or {@code fallback}. */
    String access();
}
