package io.rowcast.spring.internal.store;

import jakarta.persistence.LockModeType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

/** Queries on {@code rowcast_shard}. */
@NoRepositoryBean
interface ShardRows extends Repository<ShardRow, ShardRow.Id> {

    @Query("select r from ShardRow r where r.source = ?1 and r.shard = ?2")
    @Nullable
    ShardRow one(String source, int shard);

    @Query("select r from ShardRow r where r.source = ?1 and r.shard between ?2 and ?3 order by r.shard")
    List<ShardRow> all(String source, int first, int last);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    @Query("select r from ShardRow r where r.source = ?1 and r.shard between ?2 and ?3 order by r.shard")
    List<ShardRow> lockAll(String source, int first, int last);
}
