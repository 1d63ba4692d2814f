package io.rowcast.spring.oracle;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "events")
class Event {

    @Id
    private int id;

    private @Nullable String kind;
    private @Nullable BigDecimal amount;
    private @Nullable Instant happened;
    private @Nullable LocalDateTime noted;
}
