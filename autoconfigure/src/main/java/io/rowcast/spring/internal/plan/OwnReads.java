package io.rowcast.spring.internal.plan;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.RowcastException;
import io.rowcast.engine.QueryDescription;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.definition.Audience;
import io.rowcast.spring.internal.read.Rules;
import io.rowcast.spring.internal.setup.SqlSession;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What row security asks of a subscription without a caller, which gets the changes of every row. */
public final class OwnReads {

    static final String ROW_SECURITY = "ROW_SECURITY";

    private static final String NO_CALLER =
            ", and the subscription has no caller. Say as(caller), or asApplication() for every row";

    private OwnReads() {}

    static void check(Audience audience, QueryDescription query, Rules rules) {
        String objection = objection(audience, query, rules);
        if (objection != null) {
            throw new RowcastException(ROW_SECURITY, objection, null);
        }
    }

    /** Null if it may run the query. */
    public static @Nullable String objection(Audience audience, QueryDescription query, Rules rules) {
        String objection = objection(audience, query.tables(), rules);
        if (objection != null || audience.isStated()) {
            return objection;
        }
        String protection = BRIDGE.indirectProtection(query, rules.access());
        return protection == null ? null : protection + NO_CALLER;
    }

    /** The same, for a query that reads nothing else. */
    public static @Nullable String objection(Audience audience, List<Table> tables, Rules rules) {
        if (audience.caller() != null) {
            return null;
        }
        for (Table table : tables) {
            if (!audience.isStated() && BRIDGE.isProtected(rules.access(), table)) {
                return table
                        + (BRIDGE.hasRule(rules.access(), table) ? " has a read rule" : " has row security")
                        + NO_CALLER;
            }
            if (audience.isStated() && BRIDGE.filters(rules.access(), rules.ownRole(), table)) {
                String role = SqlSession.quote(rules.ownRole());
                return "row-level security would hide rows of " + table + " from the reads of role " + role
                        + ", while changes are captured for every row. Run: ALTER ROLE " + role
                        + " BYPASSRLS. Or connect as the table's owner, without FORCE ROW LEVEL SECURITY";
            }
        }
        return null;
    }
}
