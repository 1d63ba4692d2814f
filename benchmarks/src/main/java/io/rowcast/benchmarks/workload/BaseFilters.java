package io.rowcast.benchmarks.workload;

import static io.rowcast.benchmarks.workload.Field.AMOUNT;
import static io.rowcast.benchmarks.workload.Field.PRIORITY;
import static io.rowcast.benchmarks.workload.Field.REGION;
import static io.rowcast.benchmarks.workload.Field.STATUS;
import static io.rowcast.benchmarks.workload.Field.TENANT_ID;
import static io.rowcast.benchmarks.workload.Field.USER_ID;
import static io.rowcast.benchmarks.workload.Operator.AT_LEAST;
import static io.rowcast.benchmarks.workload.Operator.BETWEEN;
import static io.rowcast.benchmarks.workload.Operator.EQUAL;
import static io.rowcast.benchmarks.workload.Operator.GREATER;
import static io.rowcast.benchmarks.workload.Operator.NOT_EQUAL;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Draws the subscriptions of W1 to W4, and of the variations that keep W3's mix. The order of draws is fixed. */
final class BaseFilters {

    private static final int USERS_IN_LIST = 5;

    private static final Shape W1 =
            Shape.allOf(Lambdas::userAndStatus, Term.of(USER_ID, EQUAL), Term.of(STATUS, EQUAL));
    private static final Shape W4 = new Shape(
            List.of(
                    List.of(Term.of(USER_ID, EQUAL), Term.of(TENANT_ID, EQUAL)),
                    List.of(Term.of(STATUS, EQUAL), Term.of(PRIORITY, AT_LEAST)),
                    List.of(Term.of(REGION, NOT_EQUAL))),
            Lambdas::andOfOrs);
    private static final Mix PLAIN = Mix.over(USER_ID, TENANT_ID, AMOUNT);
    private static final Mix TYPED =
            Mix.over(Field.USER_UUID, Field.TENANT_UUID, Field.CREATED_AT, Field.PRICE, Field.CODE);

    private final Draws draws;

    BaseFilters(Draws draws) {
        this.draws = draws;
    }

    Filter w1() {
        return new Filter(W1, draws.value(USER_ID), draws.value(STATUS));
    }

    Filter w2() {
        return range(PLAIN, false);
    }

    Filter w3() {
        return mixed(PLAIN, false);
    }

    Filter w4() {
        return new Filter(
                W4,
                draws.value(USER_ID),
                draws.value(TENANT_ID),
                draws.value(STATUS),
                draws.value(PRIORITY),
                draws.value(REGION));
    }

    /** W3's own draws, on UUID keys and on ranges of timestamps, numerics and texts. */
    Filter typed() {
        return mixed(TYPED, false);
    }

    /** W3 with one range in a hundred that covers, on average, a quarter of all amounts. */
    Filter withWideRanges() {
        return mixed(PLAIN, true);
    }

    private Filter mixed(Mix mix, boolean someWide) {
        int kind = draws.below(100);
        if (kind < 45) {
            int tenant = draws.value(TENANT_ID);
            int bound = draws.value(AMOUNT);
            return new Filter(mix.tenantAbove().get(bound % mix.tenantAbove().size()), tenant, bound);
        }
        if (kind < 90) {
            return range(mix, someWide && draws.below(100) == 0);
        }
        int[] constants = Arrays.copyOf(draws.distinct(USER_ID, USERS_IN_LIST), USERS_IN_LIST + 1);
        constants[USERS_IN_LIST] = draws.value(STATUS);
        return new Filter(mix.users(), constants);
    }

    private Filter range(Mix mix, boolean wide) {
        int[] bounds = draws.range(AMOUNT, wide ? Draws.AMOUNTS / 4 : 100_000_000 / draws.size());
        return new Filter(mix.ranges().get(bounds[0] % mix.ranges().size()), bounds);
    }

    /** W3's three kinds of subscription, with a shape for each field that can stand for the amount. */
    private record Mix(List<Shape> tenantAbove, List<Shape> ranges, Shape users) {

        static Mix over(Field user, Field tenant, Field... amounts) {
            return new Mix(
                    Stream.of(amounts)
                            .map(amount ->
                                    Shape.allOf(Lambdas::tenantAbove, Term.of(tenant, EQUAL), Term.of(amount, GREATER)))
                            .toList(),
                    Stream.of(amounts)
                            .map(amount -> Shape.allOf(Lambdas::amountBetween, Term.of(amount, BETWEEN)))
                            .toList(),
                    Shape.allOf(Lambdas::usersExceptStatus, Term.in(user, USERS_IN_LIST), Term.of(STATUS, NOT_EQUAL)));
        }
    }
}
