package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.model.Customer;
import io.rowcast.spring.model.Purchase;
import org.hibernate.LazyInitializationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.jpa.domain.Specification;

/** An entity that a caller gets is no way to what the caller may not read. */
class CallerEntitiesTest {

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    @Test
    void associationsDoNotLoadAsTheApplicationAndHiddenColumnsRefuseTheEntity() {
        Tenants tenants = new Tenants(database);
        Caller caller = tenants.caller("ann");
        Rowcast rowcast = database.start(
                        Applications.withJpa(),
                        "rowcast.source.tables=purchase,customer",
                        "spring.jpa.properties.hibernate.enable_lazy_load_no_trans=true")
                .getBean(Rowcast.class);
        database.execute("""
                insert into customer (id, code) values (1, 'secret');
                insert into purchase (id, status, customer_id) values (1, 'PAID', 1), (2, 'NEW', 1);
                insert into purchase_labels values (1, 'secret');
                alter table purchase enable row level security;
                create policy paid on purchase using (status = 'PAID');
                grant select on purchase to %1$s;
                grant select (id) on customer to %1$s""".formatted(tenants.role));
        Mirror<Purchase> purchases = new Mirror<>();

        rowcast.subscribe(
                LiveQuery.of(Purchase.class, Specification.<Purchase>unrestricted())
                        .as(caller)
                        .withSnapshot(),
                purchases);
        rowcast.sync(PATIENCE);

        assertThat(purchases.rows()).extracting(purchase -> purchase.id).containsExactly(1L);
        Purchase purchase = purchases.rows().get(0);
        assertThatThrownBy(purchase.customer::getCode).isInstanceOf(LazyInitializationException.class);
        assertThatThrownBy(purchase.labels::size).isInstanceOf(LazyInitializationException.class);
        assertRefused(
                () -> rowcast.subscribe(
                        LiveQuery.of(Customer.class, Specification.<Customer>unrestricted())
                                .as(caller),
                        batch -> {}),
                "ACCESS_DENIED",
                "column 'code'");
    }
}
