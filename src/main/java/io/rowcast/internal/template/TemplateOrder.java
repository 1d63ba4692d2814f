package io.rowcast.internal.template;

import io.rowcast.internal.plan.Expr;
import java.util.Comparator;
import java.util.List;

/** An arbitrary but fixed order on templates, by which the operands of AND, OR and a comparison are arranged. */
enum TemplateOrder implements Comparator<Expr>, Expr.Visitor<String> {
    INSTANCE;

    @Override
    public int compare(Expr left, Expr right) {
        int order = left.accept(this).compareTo(right.accept(this));
        List<Expr> first = left.children();
        List<Expr> second = right.children();
        for (int i = 0; order == 0 && i < Math.min(first.size(), second.size()); i++) {
            order = compare(first.get(i), second.get(i));
        }
        return order != 0 ? order : first.size() - second.size();
    }

    @Override
    public String column(Expr.ColumnRef column) {
        return "column " + column.position();
    }

    @Override
    public String constant(Expr.Constant constant) {
        throw new IllegalArgumentException("A template has no constants");
    }

    @Override
    public String bind(Expr.Bind bind) {
        return "parameter " + bind.type() + bind.quoted();
    }

    @Override
    public String call(Expr.Call call) {
        return "call " + call.routine().name() + call.type() + call.type().precision() + ","
                + call.type().scale();
    }

    @Override
    public String comparison(Expr.Comparison comparison) {
        return comparison.operator().name();
    }

    @Override
    public String membership(Expr.Membership membership) {
        return "in";
    }

    @Override
    public String like(Expr.Like like) {
        return "like";
    }

    @Override
    public String junction(Expr.Junction junction) {
        return junction.all() ? "and" : "or";
    }

    @Override
    public String test(Expr.Test test) {
        return test.kind().name();
    }

    @Override
    public String choice(Expr.Choice choice) {
        return "case";
    }

    @Override
    public String coalesce(Expr.Coalesce coalesce) {
        return "coalesce";
    }
}
