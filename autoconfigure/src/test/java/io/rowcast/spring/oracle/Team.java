package io.rowcast.spring.oracle;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "teams")
class Team {
    @Id
    private int id;

    private @Nullable String region;
}
