package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.access.DraftRelation.DraftPolicy;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import io.rowcast.internal.dialect.postgres.ddl.DraftTable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows what statements about tables, views and policies do to access. Each reads from after its keywords. */
final class RelationStatements {

    private static final Set<String> TRUE_WORDS = Set.of("true", "t", "on", "yes", "y", "1");
    private static final Set<String> FALSE_WORDS = Set.of("false", "f", "off", "no", "n", "0");

    private final Drafts drafts;

    RelationStatements(Drafts drafts) {
        this.drafts = drafts;
    }

    /**
     * Follows CREATE TABLE or CREATE VIEW.
     *
     * @param createTable has the tables follow it
     */
    void create(DdlCursor tokens, boolean temporary, boolean plainView, boolean replace, Runnable createTable) {
        tokens.accept("if not exists");
        QualifiedName created =
                temporary ? new QualifiedName("pg_temp", tokens.qualifiedName().name()) : drafts.newName(tokens);
        WrittenName name = new WrittenName(created.schema(), created.name());
        DraftRelation relation = drafts.findRelation(name, tokens).orElse(null);
        createTable.run();
        DraftTable table = drafts.tables.find(name).orElseThrow();
        if (relation == null || !(replace || relation.table.equals(table))) {
            relation = new DraftRelation(table, drafts.roles.current());
            drafts.defaults.applyTo(relation, Owned.Kind.TABLE, drafts.schema(created.schema()), tokens);
        }
        relation.table = table;
        drafts.add(relation);
        if (plainView) {
            if (tokens.at("(")) {
                tokens.skip();
            }
            relation.readsAsInvoker = false;
            if (tokens.accept("with")) {
                setOptions(relation, tokens.group(), true);
            }
            tokens.expect("as");
            relation.query = new BoundText(drafts, tokens, null);
        }
    }

    /** A dump says ALTER TABLE of sequences too, so only row security needs a table that is known. */
    void alter(DdlCursor tokens) {
        boolean ifExists = tokens.accept("if exists");
        tokens.accept("only");
        WrittenName name = tokens.qualifiedName();
        tokens.accept("*");
        if (drafts.findRelation(name, tokens).isEmpty() && (ifExists || !tokens.has("row level security"))) {
            return;
        }
        DraftRelation relation = drafts.relation(name, tokens);
        for (DdlCursor action : tokens.items()) {
            if (action.atAny("enable row level security", "disable row level security")) {
                relation.rowSecurity = action.at("enable");
                requireEndAfter(action, 4);
            } else if (action.atAny("force row level security", "no force row level security")) {
                relation.forced = !action.accept("no");
                requireEndAfter(action, 4);
            } else if (action.accept("owner to")) {
                relation.giveTo(drafts.roles.read(action));
                requireEndAfter(action, 0);
            } else if (action.atAny("enable row", "disable row", "force", "no force")) {
                throw action.error("expected ROW LEVEL SECURITY in ALTER TABLE " + name);
            } else if (relation.table.isView()) {
                alterView(relation, action);
            }
        }
    }

    void createPolicy(DdlCursor tokens) {
        String name = tokens.name();
        tokens.expect("on");
        DraftRelation relation = drafts.relation(tokens.qualifiedName(), tokens);
        boolean permissive = !tokens.accept("as restrictive");
        tokens.accept("as permissive");
        boolean forReads = !tokens.accept("for insert", "for update", "for delete");
        tokens.accept("for select", "for all");
        DraftPolicy blank = new DraftPolicy(permissive, forReads, List.of(drafts.roles.named(Role.PUBLIC)), null, null);
        add(relation, name, withClauses(blank, relation, tokens), tokens);
    }

    void alterPolicy(DdlCursor tokens) {
        String name = tokens.name();
        tokens.expect("on");
        DraftRelation relation = drafts.relation(tokens.qualifiedName(), tokens);
        DraftPolicy policy = remove(relation, name, tokens);
        if (tokens.accept("rename to")) {
            name = tokens.name();
        }
        add(relation, name, withClauses(policy, relation, tokens), tokens);
    }

    void dropPolicy(DdlCursor tokens) {
        boolean ifExists = tokens.accept("if exists");
        String name = tokens.name();
        tokens.expect("on");
        // A dump made with --clean drops what is not there yet.
        drafts.findRelation(tokens.qualifiedName(), tokens).ifPresent(relation -> {
            if (!ifExists || relation.policies.containsKey(name)) {
                remove(relation, name, tokens);
            }
        });
        tokens.accept("cascade", "restrict");
        Unclear.requireEnd(tokens, "DROP POLICY");
    }

    private DraftPolicy withClauses(DraftPolicy policy, DraftRelation relation, DdlCursor tokens) {
        List<DraftRole> roles = tokens.accept("to") ? drafts.roles.readList(tokens) : policy.roles();
        if (policy.forReads() && DraftRole.names(roles).contains(Role.DATABASE_OWNER)) {
            throw tokens.error(
                    "DDL does not tell who " + Role.DATABASE_OWNER + " is. Read the rules from the database");
        }
        BoundText using = tokens.accept("using") ? condition(relation, tokens) : policy.using();
        BoundText check = tokens.accept("with check") ? condition(relation, tokens) : policy.check();
        Unclear.requireEnd(tokens, "policy");
        return new DraftPolicy(policy.permissive(), policy.forReads(), roles, using, check);
    }

    private BoundText condition(DraftRelation relation, DdlCursor tokens) {
        DdlCursor condition = tokens.group();
        if (condition.atEnd()) {
            throw condition.expected("a condition");
        }
        return new BoundText(drafts, condition, relation);
    }

    /** One that a CASCADE may have dropped can be created again. */
    private static void add(DraftRelation relation, String name, DraftPolicy policy, DdlCursor source) {
        DraftPolicy present = relation.policies.put(name, policy);
        if (present != null
                && Stream.concat(Stream.ofNullable(present.using()), Stream.ofNullable(present.check()))
                        .allMatch(BoundText::isUnchanged)) {
            throw source.error("policy " + name + " of " + relation.table.name() + " is defined twice");
        }
    }

    private static DraftPolicy remove(DraftRelation relation, String name, DdlCursor source) {
        DraftPolicy policy = relation.policies.remove(name);
        if (policy == null) {
            throw source.error("no earlier statement creates policy " + name + " of " + relation.table.name());
        }
        return policy;
    }

    private static void alterView(DraftRelation view, DdlCursor action) {
        if (action.atAny("set (", "reset (")) {
            boolean set = action.next().is("set");
            setOptions(view, action.group(), set);
        } else if (!action.at("rename to") && action.accept("rename column", "rename")) {
            String from = action.name();
            action.expect("to");
            view.renameViewColumn(from, action.name());
        }
    }

    private static void setOptions(DraftRelation view, DdlCursor options, boolean set) {
        for (DdlCursor option : options.items()) {
            if (option.name().equals("security_invoker")) {
                String value = option.accept("=") ? option.next().text().toLowerCase(Locale.ROOT) : "true";
                if (!TRUE_WORDS.contains(value) && !FALSE_WORDS.contains(value)) {
                    throw option.error("security_invoker must be true or false");
                }
                view.readsAsInvoker = set && TRUE_WORDS.contains(value);
            }
        }
    }

    private static void requireEndAfter(DdlCursor action, int words) {
        IntStream.range(0, words).forEach(word -> action.next());
        Unclear.requireEnd(action, "ALTER TABLE");
    }
}
