package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A schema, relation or function while DDL is being read: something that has an owner and grants. */
class Owned {

    /** With the privilege that reading needs, and the word for all of its kind. */
    enum Kind {
        TABLE("select", "tables"),
        FUNCTION("execute", "functions", "routines"),
        SCHEMA("usage", "schemas");

        final String privilege;
        private final String phrases;

        Kind(String privilege, String... plurals) {
            this.privilege = privilege;
            this.phrases = String.join(",", plurals);
        }

        /** Reads the plural of one; null if something else comes next. */
        static @Nullable Kind acceptPlural(DdlCursor tokens) {
            for (Kind kind : values()) {
                if (tokens.accept(kind.phrases.split(",", -1))) {
                    return kind;
                }
            }
            return null;
        }
    }

    final Acl acl = new Acl();
    DraftRole owner;

    Owned(DraftRole owner) {
        this.owner = owner;
    }

    /** Its own list, and those of its parts. */
    List<Acl> acls() {
        return List.of(acl);
    }

    void giveTo(DraftRole newOwner) {
        acls().forEach(each -> each.replace(owner, newOwner));
        owner = newOwner;
    }
}
