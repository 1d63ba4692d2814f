package io.rowcast.spring.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

/** Queries on {@code rowcast_cursor}. */
@NoRepositoryBean
interface CursorRows extends Repository<CursorRow, CursorRow.Id> {

    @Query("select r from CursorRow r where r.source = ?1 and r.subscription = ?2")
    @Nullable
    CursorRow one(String source, long subscription);

    @Query("""
            select r.nextSequence from CursorRow r, SourceRow s
            where r.source = ?1 and r.subscription = ?2 and s.source = ?1 and (s.epoch = ?3 or ?3 = 0)""")
    @Nullable
    Long ownedSequence(String source, long subscription, long epoch);

    @Query("""
            select new io.rowcast.spring.internal.store.Ledger$Extent(r.subscription, r.nextSequence - 1, 0L, 0L)
            from CursorRow r where r.source = ?1 and r.subscription between ?2 and ?3 order by r.source, r.subscription""")
    List<Ledger.Extent> extents(String source, long from, long to, Limit limit);

    @Modifying
    @Query("delete from CursorRow r where r.source = ?1 and r.subscription = ?2")
    void delete(String source, long subscription);
}
