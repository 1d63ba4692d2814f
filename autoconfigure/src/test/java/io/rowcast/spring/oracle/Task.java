package io.rowcast.spring.oracle;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "tasks")
class Task {

    @Id
    private int id;

    @Column(name = "team_id")
    private @Nullable Integer team;

    @ManyToOne(fetch = FetchType.LAZY)
    @JoinColumn(name = "team_id", insertable = false, updatable = false)
    private @Nullable Team owner;

    private @Nullable String state;
    private @Nullable Integer points;
    private @Nullable BigDecimal cost;
    private @Nullable Instant due;
    private @Nullable String body;

    List<@Nullable Object> cells() {
        return Arrays.asList(id, team, state, points, cost, due, body);
    }
}
