package io.rowcast.internal.answer;

import io.rowcast.internal.queue.Allowance;

/**
 * How large answers may be.
 *
 * @param rows of one answer
 * @param bytes of one answer
 * @param total the room for all
 */
public record AnswerLimits(int rows, long bytes, Allowance total) {}
