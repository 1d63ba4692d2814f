package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.source.Role;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A shard's run owns that shard, and an instance's own run none. Neither is ever alone. */
record KafkaRole(boolean ownsShards, Duration timeout, BooleanSupplier superseded) implements Role {
    @Override
    public boolean hasCompany() {
        return true;
    }

    @Override
    public boolean isSuperseded() {
        return superseded.getAsBoolean();
    }
}
