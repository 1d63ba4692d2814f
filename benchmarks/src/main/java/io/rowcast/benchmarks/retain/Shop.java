package io.rowcast.benchmarks.retain;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of both tables, and endless changes that keep their number. Every row that it gives out is made anew, as a decoder's is. */
final class Shop {

    static final String ORDERS = "orders";
    static final String CUSTOMERS = "customers";
    static final int TENANTS = 1000;

    static final String TABLES = """
            create table customers (id bigint not null, name text not null, town int not null);
            create table orders (
                id bigint not null, customer_id bigint not null, tenant_id int not null, status text not null,
                amount numeric(12, 2) not null, due bigint not null);
            """;

    static final String KEYS = """
            alter table customers add primary key (id);
            alter table orders add primary key (id);
            """;

    private static final int ORDERS_A_CUSTOMER = 10;
    private static final int CUSTOMERS_A_TOWN = 100;
    private static final int MAX_CENTS = 10_000_000;
    private static final int HORIZON = 1_000_000_000;
    private static final List<String> STATUSES = List.of("NEW", "PAID", "PACKED", "SHIPPED");

    private final SplittableRandom random = new SplittableRandom(42);
    private final RetainScenario scenario;

    // An order has a slot in each of these arrays. One that is deleted leaves its slot to the next.
    private final long[] ids;
    private final int[] buyers;
    private final int[] statuses;
    private final int[] cents;
    private final long[] dues;
    private final PriorityQueue<Integer> queue;

    // The last customer never orders, so it can be deleted under the foreign key.
    private final int[] names;
    private final int[] towns;
    private long visitorId;
    private long lastOrderId;

    Shop(RetainScenario scenario, int size) {
        this.scenario = scenario;
        ids = new long[size];
        buyers = new int[size];
        statuses = new int[size];
        cents = new int[size];
        dues = new long[size];
        names = new int[size / ORDERS_A_CUSTOMER + 1];
        towns = new int[names.length];
        visitorId = names.length - 1L;
        IntStream.range(0, names.length).forEach(this::drawCustomer);
        IntStream.range(0, size).forEach(slot -> drawOrder(slot, 0));
        queue = new PriorityQueue<>(
                Comparator.<Integer>comparingLong(slot -> dues[slot]).thenComparingLong(slot -> ids[slot]));
        if (scenario == RetainScenario.QUEUE) {
            IntStream.range(0, size).forEach(queue::add);
        }
    }

    Stream<List<Object>> rows(String table) {
        return table.equals(ORDERS)
                ? IntStream.range(0, ids.length).mapToObj(this::order)
                : IntStream.range(0, names.length).mapToObj(this::customer);
    }

    /** The next changes: that many, or one more. */
    List<Write> change(int count) {
        List<Write> writes = new ArrayList<>(count + 1);
        while (writes.size() < count) {
            if (scenario == RetainScenario.QUEUE) {
                int first = queue.remove();
                replaceOrder(first, dues[first], writes);
                queue.add(first);
            } else if (scenario.joins() && random.nextInt(10) == 0) {
                changeCustomer(writes);
            } else {
                changeOrder(writes);
            }
        }
        return writes;
    }

    private void changeOrder(List<Write> writes) {
        int slot = random.nextInt(ids.length);
        switch (random.nextInt(6)) {
            case 0, 1 -> replaceOrder(slot, 0, writes);
            case 2, 3 -> writes.add(updateOrder(slot, at -> cents[at] = random.nextInt(MAX_CENTS)));
            case 4 -> writes.add(updateOrder(slot, at -> buyers[at] = random.nextInt(names.length - 1)));
            default -> writes.add(updateOrder(slot, at -> statuses[at] = (statuses[at] + 1) % STATUSES.size()));
        }
    }

    private Write updateOrder(int slot, IntConsumer change) {
        List<Object> before = order(slot);
        change.accept(slot);
        return new Write(ORDERS, before, order(slot));
    }

    private void replaceOrder(int slot, long now, List<Write> writes) {
        writes.add(new Write(ORDERS, order(slot), null));
        drawOrder(slot, now);
        writes.add(new Write(ORDERS, null, order(slot)));
    }

    private void changeCustomer(List<Write> writes) {
        boolean visitor = random.nextInt(5) == 0;
        int slot = visitor ? names.length - 1 : random.nextInt(names.length - 1);
        List<Object> before = customer(slot);
        drawCustomer(slot);
        if (visitor) {
            visitorId++;
            writes.add(new Write(CUSTOMERS, before, null));
        }
        writes.add(new Write(CUSTOMERS, visitor ? null : before, customer(slot)));
    }

    private void drawOrder(int slot, long now) {
        ids[slot] = ++lastOrderId;
        buyers[slot] = random.nextInt(names.length - 1);
        statuses[slot] = 0;
        cents[slot] = random.nextInt(MAX_CENTS);
        dues[slot] = now + random.nextInt(HORIZON);
    }

    private void drawCustomer(int slot) {
        names[slot] = random.nextInt(Integer.MAX_VALUE);
        towns[slot] = random.nextInt(Math.max(2, names.length / CUSTOMERS_A_TOWN));
    }

    private List<Object> order(int slot) {
        return List.of(
                ids[slot],
                (long) buyers[slot],
                slot % TENANTS,
                STATUSES.get(statuses[slot]),
                BigDecimal.valueOf(cents[slot], 2),
                dues[slot]);
    }

    private List<Object> customer(int slot) {
        return List.of(slot == names.length - 1 ? visitorId : (long) slot, "Customer " + names[slot], towns[slot]);
    }
}
