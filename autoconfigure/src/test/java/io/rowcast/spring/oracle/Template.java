package io.rowcast.spring.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills the <code>{slots}</code> of one query from left to right, and collects its binds in that order. */
final class Template {

    private static final Pattern SLOT = Pattern.compile("\\{([a-z ]+)}");

    private final Dice dice;
    private final List<Object> binds = new ArrayList<>();

    Template(Dice dice) {
        this.dice = dice;
    }

    /** <code>{n}</code> becomes a small number. What the function gives for another slot may have slots itself. */
    String fill(String text, Function<String, String> slots) {
        return SLOT.matcher(text)
                .replaceAll(slot -> Matcher.quoteReplacement(
                        slot.group(1).equals("n")
                                ? value(dice.between(2, 9))
                                : fill(slots.apply(slot.group(1)), slots)));
    }

    /** Joins up to four comparisons with AND, OR and NOT. */
    String condition(Supplier<String> comparison) {
        return condition(2, comparison);
    }

    /** As a bind or as a literal. */
    String value(Object value) {
        if (dice.oneIn(2)) {
            binds.add(value);
            return "?";
        }
        return value instanceof String ? "'" + value + "'" : value.toString();
    }

    List<Object> binds() {
        return binds;
    }

    private String condition(int depth, Supplier<String> comparison) {
        if (depth == 0 || dice.oneIn(3)) {
            return comparison.get();
        }
        return dice.pick("(", "(", "not (")
                + condition(depth - 1, comparison)
                + dice.pick(" and ", " or ", " or ")
                + condition(depth - 1, comparison)
                + ")";
    }
}
