package io.rowcast.spring.internal.store;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

/** Queries on {@code rowcast_parked}. */
@NoRepositoryBean
interface ParkedRows extends Repository<ParkedRow, ParkedRow.Id> {

    @Query("""
            select r from ParkedRow r where r.source = ?1 and r.subscription = ?2
            and r.batchSequence >= ?3 and (r.batchSequence > ?3 or r.changeIndex > ?4)
            order by r.source, r.subscription, r.batchSequence, r.changeIndex""")
    List<ParkedRow> after(String source, long subscription, long sequence, int index, Limit limit);

    @Query("""
            select r.batchSequence from ParkedRow r where r.source = ?1 and r.subscription = ?2
            order by r.source, r.subscription, r.batchSequence""")
    List<Long> sequences(String source, long subscription, Limit limit);

    @Query("""
            select new io.rowcast.spring.internal.store.Ledger$Extent(r.subscription, 0L, sum(r.plainBytes), count(*))
            from ParkedRow r where r.source = ?1 and r.subscription between ?2 and ?3
            group by r.subscription order by r.subscription""")
    List<Ledger.Extent> extents(String source, long from, long to, Limit limit);

    @Modifying
    @Query("delete from ParkedRow r where r.source = ?1 and r.subscription = ?2 and r.batchSequence <= ?3")
    void deleteThrough(String source, long subscription, long sequence);
}
