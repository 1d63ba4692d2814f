package io.rowcast.internal.sql;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.sql.parse.FromSyntax;
import io.rowcast.internal.sql.parse.SelectSyntax;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Syntax.Kind;
import io.rowcast.internal.syntax.SyntaxTrees;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns one policy into a condition on the table's row and the rule's parameters. It follows AND and OR down to their terms.
 * There false and NULL come to the same, which lets a subquery become an array.
 */
final class PolicyCondition {

    private static final Syntax TRUE = Syntax.of(Kind.BOOLEAN, "true");

    private final PolicyText policy;
    private final RuleParameters parameters;
    private final Analyzer analyzer;
    private final Dialect dialect;

    PolicyCondition(PolicyText policy, RuleParameters parameters, Analyzer analyzer, Dialect dialect) {
        this.policy = policy;
        this.parameters = parameters;
        this.analyzer = analyzer;
        this.dialect = dialect;
    }

    Syntax fold() {
        return fold(policy.condition());
    }

    private Syntax fold(Syntax condition) {
        if (condition.kind() == Kind.AND || condition.kind() == Kind.OR) {
            return SyntaxTrees.map(condition, this::fold);
        }
        if (isWrapper(condition)) {
            return fold(condition.operand(0));
        }
        if (PolicyText.endsInSet(condition) && condition.kind() == Kind.IN) {
            return in(condition.operand(0), condition.operand(1), UnaryOperator.identity());
        }
        if (PolicyText.endsInSet(condition) && condition.text().equals("exists")) {
            return exists(MembersQuery.plain(policy.select(condition.operand(0)), true));
        }
        Syntax membership = isEquality(condition) && condition.operand(1).kind() == Kind.ANY
                ? any(condition.operand(0), condition.operand(1))
                : null;
        return membership == null ? term(condition) : membership;
    }

    /** Null unless the array is a subquery's. */
    private @Nullable Syntax any(Syntax sought, Syntax any) {
        if (PolicyText.endsInSet(any)) {
            return in(sought, any.operand(0), UnaryOperator.identity());
        }
        if (any.operands().size() != 1) {
            return null;
        }
        Syntax written = any.operand(0);
        boolean cast = written.kind() == Kind.CAST && written.text().endsWith("]");
        Syntax array = cast ? written.operand(0) : written;
        if (!PolicyText.endsInSet(array) || !array.text().equals("array")) {
            return null;
        }
        String element = written.text().replaceAll("\\[[ \\d]*]$", "");
        return in(sought, array.operand(0), value -> cast ? Syntax.of(Kind.CAST, element, value) : value);
    }

    /** @param converted is applied to what the subquery selects */
    private Syntax in(Syntax sought, Syntax subquery, UnaryOperator<Syntax> converted) {
        Syntax lone = policy.onlyValue(subquery);
        if (lone != null) {
            Syntax value = converted.apply(policy.expand(lone));
            Syntax array = unnested(value);
            return term(
                    array == null
                            ? Syntax.of(Kind.OPERATOR, "=", sought, Syntax.of(Kind.FUNCTION, "coalesce", value))
                            : among(sought, array));
        }
        SelectSyntax select = MembersQuery.plain(policy.select(subquery), false);
        Syntax value = converted.apply(policy.expand(select.items().get(0).value()));
        return membership(sought, value, select.from(), conjuncts(select));
    }

    /** The array whose elements a value gives one by one, if it does. */
    private static @Nullable Syntax unnested(Syntax value) {
        if (value.kind() == Kind.CAST) {
            Syntax array = unnested(value.operand(0));
            return array == null ? null : Syntax.of(Kind.CAST, value.text() + "[]", array);
        }
        return PolicyText.isUnnest(value) ? value.operand(0) : null;
    }

    private Syntax exists(SelectSyntax select) {
        MembersQuery names = new MembersQuery(policy, analyzer, dialect);
        Predicate<Syntax> inner =
                part -> part.kind() == Kind.SUBQUERY || (part.kind() == Kind.COLUMN && names.isOf(select.from(), part));
        Predicate<Syntax> outer = part -> part.kind() == Kind.COLUMN && !inner.test(part);
        List<Syntax> own = new ArrayList<>();
        List<Syntax> terms = new ArrayList<>();
        List<Syntax> links = new ArrayList<>();
        for (Syntax conjunct : conjuncts(select)) {
            if (!SyntaxTrees.has(conjunct, outer)) {
                own.add(conjunct);
            } else if (SyntaxTrees.has(conjunct, inner)) {
                links.add(conjunct);
            } else {
                terms.add(term(conjunct));
            }
        }
        Syntax link = links.isEmpty() ? Syntax.of(Kind.OPERATOR, "=", TRUE, TRUE) : links.get(0);
        if (links.size() <= 1 && isEquality(link) && !link.operand(1).isQuantifier()) {
            for (int side = 0; side < 2; side++) {
                Syntax sought = link.operand(side);
                Syntax value = link.operand(1 - side);
                if (!SyntaxTrees.has(sought, inner) && !SyntaxTrees.has(value, outer)) {
                    terms.add(membership(sought, value, select.from(), own));
                    return all(terms);
                }
            }
        }
        throw ErrorCode.NEEDS_REREAD.exception("an EXISTS is tied to the row by something other than one equality");
    }

    private Syntax membership(Syntax sought, Syntax value, FromSyntax from, List<Syntax> conditions) {
        MembersQuery query = new MembersQuery(policy, analyzer, dialect);
        Syntax members = parameters.members(query.write(value, from, conditions), query.tables());
        Set<FoldedRule.Parameter> required = new LinkedHashSet<>(query.required());
        return guarded(among(bound(sought, true, required), members), required);
    }

    private List<Syntax> conjuncts(SelectSyntax select) {
        List<Syntax> conjuncts = new ArrayList<>();
        Syntax where = select.where();
        if (where != null) {
            addConjuncts(policy.expand(where), conjuncts);
        }
        return conjuncts;
    }

    private static void addConjuncts(Syntax condition, List<Syntax> conjuncts) {
        if (condition.kind() == Kind.AND) {
            condition.operands().forEach(operand -> addConjuncts(operand, conjuncts));
        } else {
            conjuncts.add(condition);
        }
    }

    private Syntax term(Syntax condition) {
        Set<FoldedRule.Parameter> required = new LinkedHashSet<>();
        Syntax bound = isEquality(condition)
                ? SyntaxTrees.map(condition, side -> bound(side, true, required))
                : bound(condition, false, required);
        return guarded(bound, required);
    }

    /**
     * With the rule's own binds.
     *
     * @param decisive whether its being NULL keeps the term from being true
     * @param required receives the required settings that are not decisive
     */
    private Syntax bound(Syntax value, boolean decisive, Set<FoldedRule.Parameter> required) {
        if (value.kind() == Kind.SUBQUERY) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "it has a subquery other than an IN, = ANY or EXISTS that only AND and OR join to the rest");
        }
        if (value.kind() != Kind.BIND) {
            boolean passesNull = value.kind() == Kind.CAST || value.kind() == Kind.ANY || isWrapper(value);
            return SyntaxTrees.map(value, operand -> bound(operand, decisive && passesNull, required));
        }
        PolicyText.Identity identity = policy.identity(value);
        if (identity.required() && !decisive) {
            required.add(identity.parameter());
        }
        return parameters.text(identity.parameter());
    }

    /** Where the database raises an error for an unset setting, the NULL that stands for it must admit nothing. */
    private Syntax guarded(Syntax term, Set<FoldedRule.Parameter> required) {
        List<Syntax> terms = new ArrayList<>();
        required.forEach(setting -> terms.add(Syntax.of(Kind.IS, "not null", parameters.text(setting))));
        terms.add(term);
        return all(terms);
    }

    private static Syntax all(List<Syntax> terms) {
        return terms.size() == 1 ? terms.get(0) : new Syntax(Kind.AND, "", terms);
    }

    private static Syntax among(Syntax sought, Syntax array) {
        return Syntax.of(Kind.OPERATOR, "=", sought, Syntax.of(Kind.ANY, "any", array));
    }

    private static boolean isEquality(Syntax condition) {
        return SyntaxTrees.is(condition, Kind.OPERATOR, "=")
                && condition.operands().size() == 2;
    }

    /** As {@code (select value)} leaves behind. */
    private static boolean isWrapper(Syntax value) {
        return SyntaxTrees.is(value, Kind.FUNCTION, "coalesce")
                && value.operands().size() == 1;
    }
}
