package io.rowcast.spring.internal.store;

import jakarta.persistence.LockModeType;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

/** Queries on {@code rowcast_source}. */
@NoRepositoryBean
interface SourceRows extends Repository<SourceRow, String> {

    @Query("select r from SourceRow r where r.source = ?1")
    @Nullable
    SourceRow one(String source);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @Query("select r from SourceRow r where r.source = ?1")
    @Nullable
    SourceRow lock(String source);
}
