package io.rowcast.internal.vm;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.TextPattern;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.WordOrdering;
import org.jspecify.annotations.Nullable;

/** Nodes that compare values. */
final class ComparisonNodes {

    private ComparisonNodes() {}

    /** Other values may be taken apart or trimmed before they are compared. */
    private static boolean stopsAtShorter(Node operand) {
        return operand.type.kind() == TypeKind.TEXT || operand.type.kind() == TypeKind.VARCHAR;
    }

    static final class Compare extends Node.Logical {
        private final ComparisonOperator operator;
        private final Node left;
        private final Node right;
        private final Ordering ordering;

        Compare(ComparisonOperator operator, Node left, Node right, Ordering ordering) {
            this.operator = operator;
            this.left = left;
            this.right = right;
            this.ordering = ordering;
        }

        @Override
        public int truths(Frame frame) {
            int leftState;
            Doubt leftDoubt;
            if (ordering instanceof WordOrdering words) {
                long first = left.word(frame);
                leftState = frame.state;
                leftDoubt = frame.doubt;
                long second = right.word(frame);
                if (leftState == Frame.VALUE && frame.state == Frame.VALUE) {
                    return Truths.of(operator.holds(Long.compare(words.rankOfWord(first), words.rankOfWord(second))));
                }
            } else {
                Object first = left.value(frame);
                leftState = frame.state;
                leftDoubt = frame.doubt;
                Object second = right.value(frame);
                if (leftState == Frame.VALUE && frame.state == Frame.VALUE) {
                    return compare(frame, first, second);
                }
            }
            if (operator == ComparisonOperator.NOT_DISTINCT) {
                return sameWithoutValues(frame, leftState, leftDoubt);
            }
            frame.merge(leftState, leftDoubt);
            return frame.truthsWithoutValue();
        }

        private int compare(Frame frame, Object first, Object second) {
            long one = Sizes.of(first);
            long other = Sizes.of(second);
            if (!frame.mayRead(stopsAtShorter(left) ? Math.min(one, other) : one + other)) {
                return Truths.ANY;
            }
            try {
                return Truths.of(operator.holds(ordering.compare(first, second)));
            } catch (RuntimeException e) {
                frame.fail(e);
                return Truths.ANY;
            }
        }

        private static int sameWithoutValues(Frame frame, int leftState, @Nullable Doubt leftDoubt) {
            if (leftState == Frame.MISSING || leftState == Frame.FAILED) {
                frame.doubt = leftDoubt;
            } else if (frame.state == Frame.VALUE || frame.isNull()) {
                return Truths.of(leftState != Frame.VALUE && frame.isNull());
            }
            return Truths.TRUE | Truths.FALSE;
        }
    }

    /** The right side is a {@link ValueSet} when it is constant, else an array. */
    static final class Member extends Node.Logical {
        private final Node value;
        private final Node members;
        private final Ordering ordering;

        Member(Node value, Node members, Ordering ordering) {
            this.value = value;
            this.members = members;
            this.ordering = ordering;
        }

        @Override
        public int truths(Frame frame) {
            Object found = members.value(frame);
            if (frame.state != Frame.VALUE) {
                int state = frame.state;
                Doubt doubt = frame.doubt;
                value.value(frame);
                // A NULL value decides nothing here: against an empty array the answer is FALSE.
                if (frame.isNull()) {
                    frame.state = Frame.VALUE;
                }
                frame.merge(state, doubt);
                return frame.truthsWithoutValue();
            }
            return found instanceof ValueSet set ? inSet(frame, set) : inArray(frame, (SqlArray) found);
        }

        private int inSet(Frame frame, ValueSet set) {
            int otherwise = set.hasNull() ? Truths.UNKNOWN : Truths.FALSE;
            if (set.size() == 0) {
                return otherwise;
            }
            boolean contained = false;
            if (ordering instanceof WordOrdering words) {
                contained = set.containsRank(words.rankOfWord(value.word(frame)));
            } else {
                Object candidate = value.value(frame);
                boolean possible =
                        frame.state == Frame.VALUE && (stopsAtShorter(value) || frame.mayRead(Sizes.of(candidate)));
                try {
                    contained = possible && set.contains(candidate, ordering);
                } catch (RuntimeException e) {
                    frame.fail(e);
                }
            }
            return conclude(frame, contained, otherwise);
        }

        /** A row's own array is scanned where it is: sorting it would be done again for every candidate. */
        private int inArray(Frame frame, SqlArray array) {
            if (array.isEmpty()) {
                return Truths.FALSE;
            }
            Object candidate = value.value(frame);
            int truths = Truths.FALSE;
            boolean possible = frame.state == Frame.VALUE
                    && frame.mayRead(stopsAtShorter(value) ? 0 : array.size() * Sizes.of(candidate))
                    && frame.mayRead(Sizes.of(array));
            try {
                truths = possible ? scan(array, candidate) : truths;
            } catch (RuntimeException e) {
                frame.fail(e);
            }
            return conclude(frame, truths == Truths.TRUE, truths);
        }

        private int scan(SqlArray array, Object candidate) {
            int otherwise = Truths.FALSE;
            for (int i = 0; i < array.size(); i++) {
                Object element = array.get(i);
                int truths = element instanceof SqlArray inner
                        ? scan(inner, candidate)
                        : element == null ? Truths.UNKNOWN : Truths.of(ordering.compare(candidate, element) == 0);
                if (truths == Truths.TRUE) {
                    return truths;
                }
                otherwise = truths == Truths.UNKNOWN ? truths : otherwise;
            }
            return otherwise;
        }

        private static int conclude(Frame frame, boolean contained, int otherwise) {
            if (frame.state == Frame.VALUE) {
                return contained ? Truths.TRUE : otherwise;
            }
            return frame.isNull() ? Truths.UNKNOWN : Truths.TRUE | Truths.UNKNOWN | otherwise;
        }
    }

    static final class Like extends Node.Logical {
        private final Node text;
        private final Node pattern;

        Like(Node text, Node pattern) {
            this.text = text;
            this.pattern = pattern;
        }

        @Override
        public int truths(Frame frame) {
            Object candidate = text.value(frame);
            int state = frame.state;
            Doubt doubt = frame.doubt;
            Object compiled = pattern.value(frame);
            frame.merge(state, doubt);
            if (frame.state != Frame.VALUE) {
                return frame.truthsWithoutValue();
            }
            TextPattern like = (TextPattern) compiled;
            if (!frame.mayRead(like.cost((String) candidate))) {
                return Truths.ANY;
            }
            try {
                return Truths.of(like.matches((String) candidate));
            } catch (RuntimeException e) {
                frame.fail(e);
                return Truths.ANY;
            }
        }
    }
}
