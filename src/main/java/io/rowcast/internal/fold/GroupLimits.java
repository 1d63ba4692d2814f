package io.rowcast.internal.fold;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.queue.Allowance;

/**
 * The room for groups.
 *
 * @param groups the most that one query has
 * @param heap what all queries' groups share, with those of an open transaction and of reads
 */
public record GroupLimits(int groups, Allowance heap) {

    RowcastException tooMany() {
        return ErrorCode.LIMIT_EXCEEDED.exception("the query has more than " + groups + " groups, which is the limit");
    }

    RowcastException tooLarge() {
        return ErrorCode.LIMIT_EXCEEDED.exception(
                "the groups of all queries take more than " + heap.limit() + " bytes, which is the limit");
    }
}
