package io.rowcast.spring.internal.store;

import java.util.List;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.NoRepositoryBean;
import org.springframework.data.repository.Repository;

/** Queries on {@code rowcast_removal}. */
@NoRepositoryBean
interface RemovalRows extends Repository<RemovalRow, RemovalRow.Id> {

    @Query("""
            select r.subscription from RemovalRow r where r.source = ?1 and r.subscription > ?2
            order by r.source, r.subscription""")
    List<Long> after(String source, long subscription, Limit limit);

    @Query("select r.subscription from RemovalRow r where r.source = ?1 and r.subscription between ?2 and ?3")
    List<Long> among(String source, long from, long to);

    @Modifying
    @Query("delete from RemovalRow r where r.source = ?1 and r.subscription = ?2")
    void delete(String source, long subscription);
}
