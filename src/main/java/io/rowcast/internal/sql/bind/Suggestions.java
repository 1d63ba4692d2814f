package io.rowcast.internal.sql.bind;

import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the name that a misspelt one was meant to be. */
public final class Suggestions {

    private Suggestions() {}

    /** A sentence that starts with a space, or nothing if no name is close. */
    public static String forName(String written, Stream<String> names) {
        String wanted = written.toLowerCase(Locale.ROOT);
        int tolerance = Math.max(1, Math.min(3, (wanted.length() + 1) / 3));
        return names.filter(name -> distance(wanted, name) <= tolerance)
                .min(Comparator.comparingInt(name -> distance(wanted, name)))
                .map(name -> " Did you mean '" + name + "'?"
                        + (name.equals(name.toLowerCase(Locale.ROOT)) ? "" : " Its capitals need double quotes."))
                .orElse("");
    }

    /** How many letters must be added, dropped or replaced, whatever their case. */
    private static int distance(String wanted, String name) {
        String known = name.toLowerCase(Locale.ROOT);
        int[] costs = IntStream.rangeClosed(0, known.length()).toArray();
        for (int i = 0; i < wanted.length(); i++) {
            int diagonal = costs[0]++;
            for (int j = 1; j < costs.length; j++) {
                int replaced = diagonal + (wanted.charAt(i) == known.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[known.length()];
    }
}
