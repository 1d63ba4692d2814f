package io.rowcast.internal.dialect.common;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableAccess;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.PolicyRules;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The access rules of a database whose roles and grants Rowcast does not read. A caller with a database role is denied
 * everything; one without is under the application's read rules alone.
 *
 * @param product the database's name, for messages
 * @param views those of the schema's tables that are plain views
 */
record NoRowSecurity(String product, Set<QualifiedName> views) implements AccessModel, PolicyRules {

    public NoRowSecurity {
        views = Set.copyOf(views);
    }

    /** For use as {@link PolicyRules}. */
    public NoRowSecurity(String product) {
        this(product, Set.of());
    }

    static String denial(String product) {
        return "the caller has a database role, but Rowcast knows no roles or row security on " + product
                + ". Leave the role out, and use the application's read rules";
    }

    @Override
    public TableAccess access(String role, TableDefinition table) {
        return new TableAccess(denial(product), List.of(), null, "");
    }

    @Override
    public boolean hasRowSecurity(QualifiedName table) {
        return false;
    }

    @Override
    public boolean isView(QualifiedName table) {
        return views.contains(table);
    }

    @Override
    public List<QualifiedName> tablesOfPolicies(QualifiedName table) {
        return List.of();
    }

    @Override
    public boolean isRole(String keyword) {
        return false;
    }

    @Override
    public Optional<SettingCall> setting(Syntax call) {
        return Optional.empty();
    }

    @Override
    public List<Token> asQuery(List<Token> body) {
        return body;
    }

    @Override
    public Syntax withRoleAsText(Syntax expression, Predicate<Syntax> isRole) {
        return expression;
    }
}
