package io.rowcast.spring.model;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.SQLRestriction;
import org.hibernate.annotations.SoftDelete;

/** Entities whose tables hold rows that the application never sees. */
public interface Hidden {

    @Entity(name = "Draft")
    @SQLRestriction("archived = false")
    class Draft {

        @Id
        public Long id;

        public boolean archived;
    }

    @Entity(name = "Note")
    @SoftDelete
    class Note {

        @Id
        public Long id;
    }
}
