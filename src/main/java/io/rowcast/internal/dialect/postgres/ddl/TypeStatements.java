package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.Locales;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import io.rowcast.internal.type.Collation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Follows the statements that create and alter types, domains and collations. Each reads from after its keywords. */
final class TypeStatements {

    private static final Set<String> FALSE_WORDS = Set.of("false", "off", "0");

    private final DraftSchema schema;

    TypeStatements(DraftSchema schema) {
        this.schema = schema;
    }

    void createType(DdlCursor tokens) {
        QualifiedName name = schema.newName(tokens);
        if (tokens.atEnd()) {
            // A shell: the definition follows in another statement.
            return;
        }
        List<String> labels = null;
        if (tokens.accept("as enum")) {
            labels = new ArrayList<>();
            for (DdlCursor label : tokens.group().items()) {
                addLabel(labels, labels.size(), label.string(), label);
                if (!label.atEnd()) {
                    throw label.expected("a comma");
                }
            }
        }
        schema.types.add(new DraftType(name, labels, null), tokens);
    }

    void createDomain(DdlCursor tokens) {
        QualifiedName name = schema.newName(tokens);
        tokens.accept("as");
        TypeUse base = schema.readType(tokens);
        while (!tokens.atEnd()) {
            if (tokens.accept("collate")) {
                base = base.collate(schema.readCollation(tokens));
            } else {
                tokens.skip();
            }
        }
        schema.types.add(new DraftType(name, null, base), tokens);
    }

    void alterType(DdlCursor tokens) {
        WrittenName name = tokens.qualifiedName();
        if (schema.types.acceptRenaming(name, tokens)) {
            return;
        }
        // A type that no statement created is not modelled, and neither are its labels.
        List<String> labels = schema.types.find(name).map(type -> type.labels).orElse(null);
        if (labels == null) {
            return;
        }
        if (tokens.accept("add value")) {
            boolean ifNotExists = tokens.accept("if not exists");
            String label = tokens.string();
            int position = labels.size();
            if (tokens.accept("before")) {
                position = positionOf(labels, tokens);
            } else if (tokens.accept("after")) {
                position = positionOf(labels, tokens) + 1;
            }
            if (!ifNotExists || !labels.contains(label)) {
                addLabel(labels, position, label, tokens);
            }
        } else if (tokens.accept("rename value")) {
            int position = positionOf(labels, tokens);
            tokens.expect("to");
            labels.remove(position);
            addLabel(labels, position, tokens.string(), tokens);
        }
    }

    void createCollation(DdlCursor tokens) {
        boolean ifNotExists = tokens.accept("if not exists");
        QualifiedName name = schema.newName(tokens);
        if (ifNotExists && schema.collations.find(name).isPresent()) {
            return;
        }
        Collation rules = tokens.accept("from") ? schema.readCollation(tokens).build() : readLocale(name, tokens);
        schema.collations.add(new DraftCollation(name, rules), tokens);
    }

    private static Collation readLocale(QualifiedName name, DdlCursor tokens) {
        Map<String, String> options = new HashMap<>();
        for (DdlCursor option : tokens.group().items()) {
            options.put(option.name(), option.accept("=") ? option.next().text() : "true");
        }
        String locale = options.getOrDefault("locale", "");
        String provider = switch (options.getOrDefault("provider", "libc").toLowerCase(Locale.ROOT)) {
            case "libc" -> "c";
            case "icu" -> "i";
            case "builtin" -> "b";
            default -> throw tokens.error("the provider of " + name + " must be libc, icu or builtin");
        };
        return Locales.describe(
                name.name(),
                provider,
                options.getOrDefault("lc_collate", locale),
                options.getOrDefault("lc_ctype", locale),
                !FALSE_WORDS.contains(
                        options.getOrDefault("deterministic", "true").toLowerCase(Locale.ROOT)));
    }

    private static void addLabel(List<String> labels, int position, String label, DdlCursor source) {
        if (labels.contains(label)) {
            throw source.error("the enum already has the label '" + label + "'");
        }
        labels.add(position, label);
    }

    private static int positionOf(List<String> labels, DdlCursor tokens) {
        String label = tokens.string();
        int position = labels.indexOf(label);
        if (position < 0) {
            throw tokens.error("the enum has no label '" + label + "'");
        }
        return position;
    }
}
