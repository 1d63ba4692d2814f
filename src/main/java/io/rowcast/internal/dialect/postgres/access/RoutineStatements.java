package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Follows the statements about functions and procedures. Each reads from after its keywords. */
final class RoutineStatements {

    private final Drafts drafts;

    /** The input parameters of a function. */
    private record Parameters(List<String> types, int required, boolean hasOutputs) {}

    RoutineStatements(Drafts drafts) {
        this.drafts = drafts;
    }

    /** Replacing one keeps its owner, its grants and those that call it. */
    void create(DdlCursor tokens, boolean procedure, boolean replace) {
        QualifiedName name = drafts.newName(tokens);
        DdlCursor list = tokens.group();
        String declared = new SqlText(list.remaining()).sql();
        Parameters parameters = parameters(list);
        DraftRoutine routine = drafts.routines.stream()
                .filter(other -> other.name.equals(name) && other.arguments.equals(parameters.types()))
                .findFirst()
                .orElse(null);
        if (routine == null || !replace) {
            // A CASCADE may have taken the one that is here.
            drafts.routines.remove(routine);
            routine = new DraftRoutine(name, parameters.types(), drafts.roles.current());
            drafts.defaults.applyTo(routine, Owned.Kind.FUNCTION, drafts.schema(name.schema()), tokens);
            drafts.routines.add(routine);
        }
        routine.procedure = procedure;
        routine.requiredArguments = parameters.required();
        routine.declaration = declared;
        routine.definer = false;
        routine.settings.clear();
        routine.language = "sql";
        routine.source = "";
        routine.body = null;
        routine.returnType = null;
        if (!tokens.atAny("returns null on", "returns setof", "returns table") && tokens.accept("returns")) {
            String type = type(tokens);
            routine.returnType = parameters.hasOutputs() ? null : type;
            routine.declaration += " " + type;
        }
        readOptions(routine, tokens);
    }

    /** Those that no statement has created, such as an extension's, are never folded. */
    void alter(DdlCursor tokens) {
        for (DraftRoutine routine : read(tokens)) {
            DdlCursor action = tokens.copy();
            if (action.accept("owner to")) {
                routine.giveTo(drafts.roles.read(action));
            } else if (action.accept("rename to")) {
                routine.name = new QualifiedName(routine.name.schema(), action.name());
            } else if (action.accept("set schema")) {
                routine.name = new QualifiedName(action.name(), routine.name.name());
            } else {
                readOptions(routine, action);
            }
            Unclear.requireEnd(action, "ALTER FUNCTION");
        }
    }

    void drop(DdlCursor tokens) {
        tokens.accept("if exists");
        tokens.items().forEach(item -> drafts.routines.removeAll(read(item)));
    }

    /** Reads a name, with or without parameters, and gives what it means: one function, or none that is known. */
    List<DraftRoutine> read(DdlCursor tokens) {
        List<DraftRoutine> named = drafts.routinesNamed(tokens.qualifiedName(), drafts.tables.searchPath());
        List<String> types = tokens.at("(") ? parameters(tokens.group()).types() : null;
        return named.stream()
                .filter(routine -> types == null || routine.arguments.equals(types))
                .limit(1)
                .toList();
    }

    private void readOptions(DraftRoutine routine, DdlCursor tokens) {
        while (!tokens.atEnd()) {
            List<DdlToken> rest = tokens.remaining();
            if (tokens.atAny("return", "begin atomic")) {
                routine.body = new BoundText(drafts, tokens, null);
                tokens.items();
            } else if (tokens.accept("as")) {
                routine.source = tokens.string();
            } else {
                readOption(routine, tokens);
                int length = rest.size() - tokens.remaining().size();
                routine.declaration += " " + new SqlText(rest.subList(0, length)).sql();
            }
        }
    }

    private static void readOption(DraftRoutine routine, DdlCursor tokens) {
        if (tokens.accept("language")) {
            routine.language = tokens.next().text().toLowerCase(Locale.ROOT);
        } else if (tokens.accept("security")) {
            routine.definer = tokens.next().is("definer");
        } else if (tokens.accept("reset all")) {
            routine.settings.clear();
        } else if (tokens.accept("reset")) {
            routine.settings.remove(setting(tokens));
        } else if (tokens.accept("set")) {
            String setting = setting(tokens);
            if (tokens.accept("to default", "= default")) {
                routine.settings.remove(setting);
            } else {
                routine.settings.add(setting);
            }
        } else {
            tokens.skip();
        }
    }

    private static String setting(DdlCursor tokens) {
        return tokens.qualifiedName().toString().toLowerCase(Locale.ROOT);
    }

    private Parameters parameters(DdlCursor list) {
        List<String> types = new ArrayList<>();
        int required = 0;
        boolean hasOutputs = false;
        for (DdlCursor parameter : list.items()) {
            if (isNamed(parameter)) {
                parameter.next();
            }
            boolean output = parameter.accept("out");
            hasOutputs |= output || parameter.accept("inout", "in out");
            parameter.accept("in", "variadic");
            if (isNamed(parameter)) {
                parameter.next();
            }
            String type = type(parameter);
            if (!output) {
                types.add(type);
                required += parameter.atEnd() ? 1 : 0;
            }
        }
        return new Parameters(types, required, hasOutputs);
    }

    /** A name can look like a type, so it is one if more than a default follows that. */
    private boolean isNamed(DdlCursor parameter) {
        if (parameter.atAny("in", "out", "inout", "variadic")) {
            return false;
        }
        DdlCursor rest = parameter.copy();
        type(rest);
        return !rest.atEnd() && !rest.atAny("default", "=");
    }

    private String type(DdlCursor tokens) {
        String type = drafts.tables.readType(tokens);
        return tokens.accept("% type") ? type + "%type" : type;
    }
}
