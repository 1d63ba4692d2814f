package io.rowcast.spring.oracle;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes samples: few groups, and numbers at the edges of their types, which come and go. */
final class SampleWorkload implements Workload {

    static final int SAMPLES = 60;

    static final List<String> EXACT = List.of("small", "whole", "big", "price", "loose", "wild_numeric");
    static final List<String> FLOATS = List.of("single", "wild_single", "wide", "wild_wide");

    private static final List<String> COLUMNS = List.of(
            ("site kind valid taken grade " + String.join(" ", EXACT) + " " + String.join(" ", FLOATS)).split(" "));

    @Override
    public String fill(Dice dice) {
        return IntStream.range(0, 50).mapToObj(n -> newSample(dice)).collect(Collectors.joining(";\n"));
    }

    @Override
    public String truncate(Dice dice) {
        return write(dice) + ";\ntruncate samples;\n" + (dice.oneIn(2) ? fill(dice) : newSample(dice));
    }

    @Override
    public String write(Dice dice) {
        String one = " where id = " + dice.between(1, SAMPLES);
        String some = " where id % 4 = " + dice.between(0, 3);
        return switch (dice.between(0, 15)) {
            case 0, 1, 2, 3 -> newSample(dice);
            case 4, 5, 6, 7 -> "update samples set " + assignments(dice) + one;
            case 8 -> "update samples set " + assignments(dice) + some;
            case 9 -> "update samples set kind = (kind + 1) % 5, price = price + 0.01" + some;
            case 10 -> "update samples set loose = round(loose, " + dice.between(0, 4) + ")" + some;
            case 11 -> """
                    update samples set wild_numeric = loose, wild_single = single, wild_wide = wide
                    where not (abs(wild_numeric) < 'Infinity' and abs(wild_single) + abs(wild_wide) < 'Infinity')""";
            case 12 -> TaskWorkload.changeKey("samples", dice.between(1, SAMPLES), dice.between(1, SAMPLES));
            case 13 ->
                "with gone as (delete from samples" + some + " returning *) insert into samples select * from gone";
            case 14 -> "delete from samples where kind = " + dice.between(0, 9);
            default -> "delete from samples" + one;
        };
    }

    private static String newSample(Dice dice) {
        return "insert into samples (id, %s) values (%d, %s) on conflict do nothing"
                .formatted(
                        String.join(", ", COLUMNS),
                        dice.between(1, SAMPLES),
                        COLUMNS.stream().map(column -> value(column, dice)).collect(Collectors.joining(", ")));
    }

    private static String assignments(Dice dice) {
        return IntStream.range(0, dice.between(1, 6))
                .mapToObj(n -> dice.pick(COLUMNS))
                .distinct()
                .map(column -> column + " = " + value(column, dice))
                .collect(Collectors.joining(", "));
    }

    private static String value(String column, Dice dice) {
        if (dice.oneIn(7)) {
            return "null";
        }
        boolean wild = column.startsWith("wild_") && dice.oneIn(8);
        return "'" + (wild ? dice.pick("NaN", "Infinity", "-Infinity") : finite(column, dice)) + "'";
    }

    private static String finite(String column, Dice dice) {
        String ordinary = String.valueOf(dice.between(-20, 99));
        boolean extreme = dice.oneIn(6);
        return switch (column) {
            case "site" -> dice.pick("north", "North", "Øst", "");
            case "kind" -> String.valueOf(dice.between(0, 4));
            case "valid" -> dice.pick("true", "true", "false");
            case "taken" -> "2025-03-%d %d:45Z".formatted(dice.between(8, 10), dice.between(0, 23));
            case "grade" -> dice.between(0, 9) + dice.pick("", ".0", ".00");
            case "small" -> extreme ? dice.pick("32767", "-32768") : ordinary;
            case "whole" -> extreme ? dice.pick("2147483647", "-2147483648") : ordinary;
            case "big" -> dice.oneIn(2) ? dice.pick("9223372036854775807", "-9223372036854775808") : ordinary;
            case "price" -> extreme ? dice.pick("0", "9999999.99") : ordinary + dice.pick(".00", ".50", ".99");
            case "loose", "wild_numeric" ->
                extreme
                        ? dice.pick("1e30", "-1e30", "1e-25", "0.0000", "98765432109876543210.0000000001")
                        : ordinary + dice.pick("", "", ".5", ".50", ".250", ".33333");
            default -> extreme ? dice.pick("0", "-0", "1e-7") : ordinary + dice.pick("", ".1", ".25", ".7");
        };
    }
}
