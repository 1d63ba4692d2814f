package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlToken;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses statements that run code which may change access. The code is searched for words, and never run. */
final class HiddenChanges {

    private static final Pattern ACCESS_IN_CODE = Pattern.compile(
            "\\b(?:grant|revoke|execute|reassign\\s++owned|owner\\s++to|row\\s++level\\s++security|session_authorization"
                    + "|(?:create|replace|alter|drop|set|reset|local)\\s++(?:materialized\\s++)?"
                    + "(?:role|user|group|policy|function|routine|view|schema|table|operator|cast|session)"
                    + "|(?:update|into|delete\\s++from)\\s++pg_\\w++)\\b|set_config\\s*+\\(\\s*+'role'",
            Pattern.CASE_INSENSITIVE);

    /** Triggers are created with these words, which run nothing. */
    private static final Pattern TRIGGERS_FUNCTION =
            Pattern.compile("\\bexecute\\s++(?:function|procedure)\\s", Pattern.CASE_INSENSITIVE);

    private static final Pattern CONNECT = Pattern.compile("^\\\\c(?:onnect)?\\s.*+", Pattern.MULTILINE);

    private final Drafts drafts;
    private boolean hasEventTrigger;

    HiddenChanges(Drafts drafts) {
        this.drafts = drafts;
    }

    static void requireOneDatabase(String ddl) {
        if (CONNECT.matcher(ddl).results().map(MatchResult::group).distinct().count() > 1) {
            throw Unclear.effectOf("connecting to several databases", new DdlCursor(List.of(), 1));
        }
    }

    /**
     * The CREATE ROLE of a DO block that does no more than create a role unless it exists; null for any other statement. It
     * reads from the role's name.
     */
    static @Nullable DdlCursor roleCreatedIfMissing(DdlCursor statement) {
        List<DdlToken> code = statement.remaining().stream()
                .filter(token -> token.kind() == DdlToken.Kind.STRING)
                .flatMap(token -> SqlText.of(token.text()).tokens().stream())
                .toList();
        DdlCursor block = new DdlCursor(code, 1);
        if (!statement.at("do") || !block.accept("begin")) {
            return null;
        }
        String sought = null;
        if (block.accept("if not exists") && block.at("(")) {
            sought = soughtRole(block.group());
            if (sought == null || !block.accept("then")) {
                return null;
            }
        }
        if (!block.accept("create role", "create user") || !block.has(";")) {
            return null;
        }
        List<DdlToken> role = new ArrayList<>();
        int line = statement.remaining().get(0).line();
        while (!block.accept(";")) {
            DdlToken token = block.next();
            role.add(new DdlToken(token.kind(), token.text(), line, token.written()));
        }
        boolean guarded = sought == null
                ? block.accept("exception when duplicate_object then null ;")
                : !role.isEmpty() && role.get(0).text().equals(sought) && block.accept("end if ;");
        return guarded && block.accept("end") && block.atEnd() ? new DdlCursor(role, line) : null;
    }

    /** Call for each statement. */
    void check(DdlCursor statement) {
        if (statement.at("create event trigger")) {
            hasEventTrigger |= mayChangeAccess(new SqlText(statement.remaining()), new HashSet<>());
        } else if (hasEventTrigger && statement.atAny("create", "alter", "drop", "grant", "revoke")) {
            if (!statement.at("alter event trigger")) {
                throw Unclear.effectOf("an event trigger that fires for this statement", statement);
            }
        } else if (statement.at("do")) {
            if (statement.remaining().stream().anyMatch(code -> mayChangeAccess(code.text(), new HashSet<>()))) {
                throw Unclear.effectOf("this DO block", statement);
            }
        } else if (statement.atAny(
                "select", "with", "values", "call", "insert", "update", "delete", "merge", "prepare")) {
            if (writesCatalog(statement.copy())
                    || mayChangeAccess(new SqlText(statement.remaining()), new HashSet<>())) {
                throw Unclear.effectOf("this statement, or a function that it calls,", statement);
            }
        } else if (statement.atAny("create rule", "create or replace rule") && statement.has("on select")) {
            throw Unclear.effectOf("a rule ON SELECT", statement);
        }
    }

    private boolean mayChangeAccess(String code, Set<DraftRoutine> seen) {
        return ACCESS_IN_CODE
                        .matcher(TRIGGERS_FUNCTION.matcher(code).replaceAll(""))
                        .find()
                || mayChangeAccess(SqlText.of(code), seen);
    }

    private boolean mayChangeAccess(SqlText text, Set<DraftRoutine> seen) {
        for (SqlText.Call call : text.calls()) {
            String name = call.name().name();
            if (name.equals("set_config") && call.position() + 2 < text.tokens().size()) {
                String setting = text.tokens().get(call.position() + 2).text();
                if (setting.equalsIgnoreCase("role") || setting.equalsIgnoreCase("session_authorization")) {
                    return true;
                }
            }
            for (DraftRoutine routine : drafts.routines) {
                if (routine.name.name().equals(name) && seen.add(routine) && mayChangeAccess(routine.code(), seen)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean writesCatalog(DdlCursor statement) {
        if (!statement.accept("update", "insert into", "delete from", "merge into")) {
            return false;
        }
        statement.accept("only");
        return statement.name().startsWith("pg_");
    }

    /** The name in {@code select from pg_roles where rolname = 'name'}; null for any other query. */
    private static @Nullable String soughtRole(DdlCursor query) {
        if (query.accept("select") && !query.atEnd() && !query.at("from")) {
            query.next();
        }
        boolean plain = query.accept("from pg_catalog . pg_roles", "from pg_roles")
                && query.accept("where rolname =")
                && query.at(DdlToken.Kind.STRING)
                && query.remaining().size() == 1;
        return plain ? query.string() : null;
    }
}
