package io.rowcast.benchmarks.workload;

import java.util.Arrays;
import java.util.function.Predicate;

/** The conditions of W1 to W4 in plain Java. Each lambda holds its constants in its own fields. */
final class Lambdas {

    private static final int USER = Field.USER_ID.slot();
    private static final int TENANT = Field.TENANT_ID.slot();
    private static final int STATUS = Field.STATUS.slot();
    private static final int REGION = Field.REGION.slot();
    private static final int AMOUNT = Field.AMOUNT.slot();
    private static final int PRIORITY = Field.PRIORITY.slot();

    private Lambdas() {}

    static Predicate<int[]> userAndStatus(int[] constants) {
        int user = constants[0];
        int status = constants[1];
        return row -> row[USER] == user && row[STATUS] == status;
    }

    static Predicate<int[]> amountBetween(int[] constants) {
        int low = constants[0];
        int high = constants[1];
        return row -> row[AMOUNT] >= low && row[AMOUNT] <= high;
    }

    static Predicate<int[]> tenantAbove(int[] constants) {
        int tenant = constants[0];
        int bound = constants[1];
        return row -> row[TENANT] == tenant && row[AMOUNT] > bound;
    }

    static Predicate<int[]> usersExceptStatus(int[] constants) {
        int[] users = Arrays.copyOf(constants, constants.length - 1);
        int status = constants[users.length];
        return row -> Arrays.binarySearch(users, row[USER]) >= 0 && row[STATUS] != status;
    }

    static Predicate<int[]> andOfOrs(int[] constants) {
        int user = constants[0];
        int tenant = constants[1];
        int status = constants[2];
        int priority = constants[3];
        int region = constants[4];
        return row -> (row[USER] == user || row[TENANT] == tenant)
                && (row[STATUS] == status || row[PRIORITY] >= priority)
                && row[REGION] != region;
    }
}
