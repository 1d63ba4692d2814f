package io.rowcast;

/**
 * A value of SQL type {@code interval}. Its parts stay apart because a month and a day vary in length.
 *
 * @param months whole months
 * @param days whole days
 * @param microseconds the time part
 */
public record Interval(int months, int days, long microseconds) {}
