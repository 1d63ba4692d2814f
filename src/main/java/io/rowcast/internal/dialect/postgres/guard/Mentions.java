package io.rowcast.internal.dialect.postgres.guard;

import java.util.LinkedHashSet;
import java.util.Set;

/** What a query names, by what the server may take each name for. */
final class Mentions {

    final Set<Name> relations = new LinkedHashSet<>();

    /** Before a parenthesis: a function, or a type that is used like one. */
    final Set<Name> calls = new LinkedHashSet<>();

    /** Keywords and aliases before a parenthesis. They are calls only if something has that name. */
    final Set<Name> possibleCalls = new LinkedHashSet<>();

    /** After a dot. Where there is no such column, {@code x.f} means {@code f(x)}. */
    final Set<Name> attributes = new LinkedHashSet<>();

    final Set<Name> types = new LinkedHashSet<>();

    /** Keywords where a type may stand. */
    final Set<Name> possibleTypes = new LinkedHashSet<>();

    /** Also those that keywords stand for. */
    final Set<Name> operators = new LinkedHashSet<>();

    /** Whether an attribute may be taken of something other than a row, which lets it name a cast too. */
    boolean hasScalarAttributes;

    boolean hasCast;
}
