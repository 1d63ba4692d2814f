package io.rowcast.server.surface;

import static io.rowcast.server.surface.JavaSurface.REQUIRED;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The facts that have been promised. */
record Baseline(Set<String> facts) {

    /** What would break a user: a fact that no longer holds, or a new member that implementations lack. */
    List<String> brokenBy(Set<String> present) {
        Set<String> subjects = facts.stream().map(Baseline::subject).collect(Collectors.toSet());
        return Stream.concat(
                        facts.stream()
                                .filter(fact ->
                                        !present.contains(fact) && !present.contains(fact.replace(REQUIRED, "")))
                                .map(fact -> "gone or changed: " + fact),
                        missingOf(present).stream()
                                .filter(fact -> fact.endsWith(REQUIRED) && subjects.contains(subject(fact)))
                                .map(fact -> "needs a default: " + fact))
                .sorted()
                .toList();
    }

    List<String> missingOf(Set<String> present) {
        return present.stream().filter(fact -> !facts.contains(fact)).sorted().toList();
    }

    private static String subject(String fact) {
        return fact.substring(0, fact.indexOf(' '));
    }
}
