package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.store.run.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

/** Queries on {@code rowcast_chunk}. */
@NoRepositoryBean
interface ChunkRows extends Repository<ChunkRow, ChunkRow.Id> {

    @Query("""
            select new io.rowcast.spring.internal.store.run.Run(r.firstDelta, r.lastDelta, count(*), sum(r.plainBytes))
            from ChunkRow r where r.source = ?1 and r.shard = ?2
            group by r.firstDelta, r.lastDelta order by r.firstDelta, r.lastDelta""")
    List<Run> runs(String source, int shard, Limit limit);

    @Query("""
            select r from ChunkRow r
            where r.source = ?1 and r.shard = ?2 and r.firstDelta between ?3 and ?4 and r.part = ?5""")
    List<ChunkRow> parts(String source, int shard, long fromDelta, long toDelta, int part);

    @Query("""
            select r from ChunkRow r
            where r.source = ?1 and r.shard = ?2 and r.firstDelta = ?3 and r.lastDelta = ?4 and r.part = ?5""")
    @Nullable
    ChunkRow part(String source, int shard, long firstDelta, long lastDelta, int part);

    /** Parts of the runs that start within the deltas. Spares the merged run, which may be one of them. */
    @Modifying
    @Query("""
            delete from ChunkRow r where r.source = ?1 and r.shard = ?2 and r.firstDelta between ?3 and ?4
            and not (r.firstDelta = ?7 and r.lastDelta = ?8) and r.part between ?5 and ?6""")
    int deleteWithin(
            String source,
            int shard,
            long fromDelta,
            long toDelta,
            int fromPart,
            int toPart,
            long mergedFirst,
            long mergedLast);
}
