package io.rowcast.spring.internal.store;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

/** Queries on {@code rowcast_segment}. */
@NoRepositoryBean
interface SegmentRows extends Repository<SegmentRow, SegmentRow.Id> {

    @Query("""
            select new io.rowcast.spring.internal.store.SegmentRows$Size(r.lastSequence, r.plainBytes)
            from SegmentRow r where r.source = ?1 and r.subscription = ?2 and r.lastSequence between ?3 and ?4
            order by r.source, r.subscription, r.lastSequence""")
    List<Size> sizes(String source, long subscription, long from, long to, Limit limit);

    @Query("""
            select r from SegmentRow r where r.source = ?1 and r.subscription = ?2 and r.lastSequence between ?3 and ?4
            order by r.lastSequence""")
    List<SegmentRow> between(String source, long subscription, long from, long to);

    @Query("""
            select new io.rowcast.spring.internal.store.Ledger$Extent(
                r.subscription, max(r.lastSequence), sum(r.plainBytes), 0L)
            from SegmentRow r where r.source = ?1 and r.subscription between ?2 and ?3
            group by r.subscription order by r.subscription""")
    List<Ledger.Extent> extents(String source, long from, long to, Limit limit);

    @Modifying
    @Query("delete from SegmentRow r where r.source = ?1 and r.subscription = ?2 and r.lastSequence between ?3 and ?4")
    int delete(String source, long subscription, long from, long to);

    record Size(long lastSequence, int bytes) {}
}
