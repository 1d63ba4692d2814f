package io.rowcast.internal.vm;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import java.util.List;

/** Builds the node for each kind of expression. */
final class NodeCompiler implements Expr.Visitor<Node> {

    // Comparing these before and after compiling an operand tells what that operand reads.
    private int columnsSeen;
    private int bindsSeen;

    @Override
    public Node column(Expr.ColumnRef column) {
        columnsSeen++;
        return new LeafNodes.Column(column.position(), column.type());
    }

    @Override
    public Node constant(Expr.Constant constant) {
        return new LeafNodes.Constant(constant.value(), constant.type());
    }

    @Override
    public Node bind(Expr.Bind bind) {
        bindsSeen++;
        return new LeafNodes.Parameter(bind.index(), bind.type());
    }

    @Override
    public Node call(Expr.Call call) {
        int columnsBefore = columnsSeen;
        int bindsBefore = bindsSeen;
        Node[] operands = operands(call);
        Routine.Body body = call.routine().body();
        if (body instanceof Routine.OnWord unary) {
            return new CallNodes.OneWord(call.type(), unary, operands[0]);
        }
        if (body instanceof Routine.OnWords binary) {
            return new CallNodes.TwoWords(call.type(), binary, operands[0], operands[1]);
        }
        Node node = body instanceof Routine.OnValues strict
                ? new CallNodes.Values(
                        call.type(), strict::apply, false, call.routine().cost(), operands)
                : new CallNodes.Values(
                        call.type(),
                        ((Routine.NullAware) body)::apply,
                        true,
                        call.routine().cost(),
                        operands);
        boolean ofRowAlone = columnsSeen > columnsBefore && bindsSeen == bindsBefore;
        return ofRowAlone ? new CallNodes.OncePerRow(node) : node;
    }

    @Override
    public Node comparison(Expr.Comparison comparison) {
        Node[] operands = operands(comparison);
        return new ComparisonNodes.Compare(comparison.operator(), operands[0], operands[1], comparison.ordering());
    }

    @Override
    public Node membership(Expr.Membership membership) {
        Node[] operands = operands(membership);
        return new ComparisonNodes.Member(operands[0], operands[1], membership.ordering());
    }

    @Override
    public Node like(Expr.Like like) {
        Node[] operands = operands(like);
        return new ComparisonNodes.Like(operands[0], operands[1]);
    }

    @Override
    public Node junction(Expr.Junction junction) {
        return new LogicNodes.Junction(junction.all(), operands(junction));
    }

    @Override
    public Node test(Expr.Test test) {
        return new LogicNodes.Test(test.kind(), test.operand().accept(this));
    }

    @Override
    public Node choice(Expr.Choice choice) {
        return new BranchNodes.Choice(choice.type(), operands(choice));
    }

    @Override
    public Node coalesce(Expr.Coalesce coalesce) {
        return new BranchNodes.Coalesce(coalesce.type(), operands(coalesce));
    }

    private Node[] operands(Expr expression) {
        List<Expr> children = expression.children();
        Node[] nodes = new Node[children.size()];
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = children.get(i).accept(this);
        }
        return nodes;
    }
}
