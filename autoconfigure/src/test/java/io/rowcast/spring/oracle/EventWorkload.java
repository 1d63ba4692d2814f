package io.rowcast.spring.oracle;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes events and ticks in no order of time, on and just beside the bounds of windows, around some instants. */
final class EventWorkload implements Workload {

    static final int EVENTS = 50;

    /** Clocks change at these instants in {@link Framing#ZONES}; the last two are the epoch and a leap day's end. */
    static final List<Instant> AWKWARD = Stream.of(
                    "2025-03-30T01:00:00Z",
                    "2025-10-26T01:00:00Z",
                    "2025-10-26T01:00:00Z",
                    "2025-04-05T15:00:00Z",
                    "2025-10-04T15:30:00Z",
                    "2024-03-10T05:00:00Z",
                    "2024-11-03T05:00:00Z",
                    "2011-12-30T10:00:00Z",
                    "1970-01-01T00:00:00Z",
                    "2024-03-01T00:00:00Z")
            .map(Instant::parse)
            .toList();

    private static final List<Duration> STEPS = Stream.of("PT1S", "PT1M", "PT15M", "PT30M", "PT30M", "PT6H", "P10D")
            .map(Duration::parse)
            .toList();

    private final List<Instant> around;

    EventWorkload(List<Instant> around) {
        this.around = around;
    }

    @Override
    public String fill(Dice dice) {
        return IntStream.range(0, 60)
                .mapToObj(n -> n < 50 ? newEvent(dice) : newTicks(dice))
                .collect(Collectors.joining(";\n"));
    }

    @Override
    public String truncate(Dice dice) {
        return "truncate events, ticks;\n" + fill(dice);
    }

    @Override
    public String write(Dice dice) {
        String one = " where id = " + dice.between(1, EVENTS);
        String some = dice.oneIn(3) ? " where id % 4 = " + dice.between(0, 3) : one;
        String shift = "interval '" + dice.pick("1 second", "-1 second", "1 minute", "-30 minutes", "1 hour") + "'";
        String tick = " where ctid = (select ctid from ticks offset " + dice.between(0, 10) + " limit 1)";
        return switch (dice.between(0, 14)) {
            case 0, 1, 2 -> newEvent(dice);
            case 3, 4 -> "update events set amount = amount + " + dice.pick("1.25", "-0.75") + some;
            case 5 -> "update events set kind = " + kind(dice) + some;
            case 6 -> "update events set (happened, noted, booked) = (" + times(dice) + ")" + one;
            case 7, 8 ->
                "update events set happened = happened + %1$s, noted = noted + %1$s, booked = booked + %2$d%3$s"
                        .formatted(shift, dice.between(-1, 1), some);
            case 9 -> TaskWorkload.changeKey("events", dice.between(1, EVENTS), dice.between(1, EVENTS));
            case 10, 11 -> "delete from events" + one;
            case 12 -> newTicks(dice);
            case 13 -> "update ticks set happened = happened + " + shift + ", kind = " + kind(dice) + tick;
            default -> "delete from ticks" + tick;
        };
    }

    private String newEvent(Dice dice) {
        return "insert into events values (%d, %s, %s, %s) on conflict do nothing"
                .formatted(
                        dice.between(1, EVENTS),
                        kind(dice),
                        dice.oneIn(7) ? "null" : dice.between(0, 99) + dice.pick(".00", ".50", ".99"),
                        times(dice));
    }

    private String newTicks(Dice dice) {
        return "insert into ticks select %s, %s from generate_series(1, %d)"
                .formatted(kind(dice), times(dice), dice.between(1, 2));
    }

    private static String kind(Dice dice) {
        return dice.pick("'sale'", "'sale'", "'refund'", "null");
    }

    private String times(Dice dice) {
        if (dice.oneIn(10)) {
            return "%1$s::timestamptz, %1$s::timestamp, %1$s::date"
                    .formatted(dice.pick("null", "'infinity'", "'-infinity'"));
        }
        Instant time = dice.pick(around)
                .plus(dice.pick(STEPS).multipliedBy(dice.between(-4, 4)))
                .plusNanos(dice.pick(List.of(0, 0, -1000, 500_000_000)));
        LocalDateTime wall = LocalDateTime.ofInstant(time, ZoneOffset.ofHours(dice.between(0, 1)));
        return "timestamptz '%s', timestamp '%s', date '%s'".formatted(time, wall, wall.toLocalDate());
    }
}
