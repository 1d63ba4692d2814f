package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.QualifiedName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** An expression or query as the server stores it. Constants are bytes in it, so no text of a user's looks like a field. */
record NodeTree(String text) {

    private static final long FIRST_USERS_NUMBER = 16_384;

    private static final Pattern REFERENCE =
            Pattern.compile(" :(relid|funcid|opfuncid|aggfnoid|winfnoid|opno|eqop|sortop) (\\d++)");
    private static final Pattern ROW_OPERATORS = Pattern.compile(" :opnos \\(o ([\\d ]++)");
    private static final Pattern CAST = Pattern.compile(
            " :funcid (\\d++) :funcresulttype \\d++ :funcretset \\w++ :funcvariadic \\w++ :funcformat [12]");
    private static final Pattern PLACE_IN_SOURCE =
            Pattern.compile(" :(?:\\w*location|stmt_len|\\w*list_start|\\w*list_end) -?\\d++");

    /**
     * What it refers to.
     *
     * @param relations the names of the user's tables and views, by number
     * @param routines the signatures of the user's functions, by number
     * @param view the number of the view whose query it is, which names itself; else 0
     */
    Uses uses(Map<Long, QualifiedName> relations, Map<Long, String> routines, long view) {
        List<QualifiedName> tables = new ArrayList<>();
        List<String> signatures = new ArrayList<>();
        String obstacle = null;
        for (Matcher found = REFERENCE.matcher(text); found.find(); ) {
            String field = found.group(1);
            long number = Long.parseLong(found.group(2));
            if (field.equals("relid")) {
                if (number != view && relations.containsKey(number)) {
                    tables.add(relations.get(number));
                } else if (number != view && number != 0) {
                    obstacle = "reads a system catalog";
                }
            } else if (number >= FIRST_USERS_NUMBER) {
                if (field.equals("opno") || field.endsWith("op")) {
                    obstacle = "uses an operator that is not built in";
                } else if (routines.containsKey(number)) {
                    signatures.add(routines.get(number));
                } else {
                    obstacle = "calls a temporary function";
                }
            }
        }
        if (numbers(ROW_OPERATORS).anyMatch(number -> number >= FIRST_USERS_NUMBER)) {
            obstacle = "uses an operator that is not built in";
        } else if (numbers(CAST).anyMatch(number -> number >= FIRST_USERS_NUMBER)) {
            obstacle = "uses a cast that is not built in";
        } else if (text.contains("{COERCETODOMAIN ")) {
            obstacle = "casts to a domain";
        }
        return new Uses(tables, signatures, obstacle);
    }

    boolean callsAny(List<String> functionNumbers) {
        return functionNumbers.stream().anyMatch(number -> text.contains(" :funcid " + number + " "));
    }

    /** The same for two that differ only in how they were laid out. */
    String digest() {
        return Reading.digest(PLACE_IN_SOURCE.matcher(text).replaceAll(""));
    }

    private LongStream numbers(Pattern pattern) {
        return pattern.matcher(text)
                .results()
                .flatMap(found -> Arrays.stream(found.group(1).split(" ", -1)))
                .mapToLong(Long::parseLong);
    }
}
