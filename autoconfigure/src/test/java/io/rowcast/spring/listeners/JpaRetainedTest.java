package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.springframework.data.domain.Sort.Order.asc;
import static org.springframework.data.domain.Sort.Order.desc;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Nulls;
import jakarta.persistence.criteria.Root;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.hibernate.type.SqlTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Top-N lists and joins of entities, against what a repository returns. */
class JpaRetainedTest {

    private static final TestDatabase DATABASE = new TestDatabase();
    private static final Specification<Product> PUBLISHED =
            (product, query, builder) -> builder.isTrue(product.get("published"));
    private static final LiveQuery<Product> PRODUCTS =
            LiveQuery.of(Product.class, PUBLISHED).withSnapshot();
    private static ConfigurableApplicationContext application;
    private static EntityManagerFactory entities;
    private static Rowcast rowcast;

    @BeforeAll
    static void start() {
        DATABASE.execute("""
                create type grade as enum ('LOW', 'MEDIUM', 'HIGH');
                create table category (id int primary key, name text);
                create table product (id int primary key, name text, title text collate "en-x-icu", price int, grade grade,
                    label text, published bool not null, category_id int references category);
                create table tag (name text)""");
        application = DATABASE.start(
                Applications.withJpa(Shop.class),
                "spring.jpa.hibernate.ddl-auto=none",
                "rowcast.source.tables=tag",
                "rowcast.reads.min-interval=1ms");
        entities = application.getBean(EntityManagerFactory.class);
        rowcast = application.getBean(Rowcast.class);
    }

    @BeforeEach
    void fill() {
        write("""
                truncate category, product, tag;
                insert into category values (1, 'tools'), (2, 'Books'), (3, null), (4, 'art');
                insert into product select n, name, name, nullif(n * 7 % 5, 0), grade, grade, n <> 4, nullif(n % 5, 0)
                from generate_series(12, 1, -1) n,
                    lateral (select (array['b', 'A', null, 'a', 'C'])[n % 5 + 1] as name,
                        (array['HIGH', 'LOW', null, 'MEDIUM'])[n % 4 + 1]::grade as grade) made""");
    }

    @AfterAll
    static void stop() {
        DATABASE.close();
    }

    static Stream<Sort> sorts() {
        return Stream.of(
                Sort.by("price"),
                Sort.by(desc("price")),
                Sort.by(asc("price").nullsFirst()),
                Sort.by(desc("price").nullsLast(), desc("id")),
                Sort.by("grade"),
                Sort.by(asc("label"), desc("price")),
                Sort.by("name"),
                Sort.by(asc("name").ignoreCase()),
                Sort.by("category.name"),
                Sort.by(desc("category.name").ignoreCase().nullsLast(), asc("grade")),
                Sort.by(desc("category.id")));
    }

    @ParameterizedTest
    @MethodSource("sorts")
    void listHasTheRowsOfTheRepositoryAndRefills(Sort sort) {
        LiveQuery<Integer> sorted = PRODUCTS.sortBy(sort).allowReread(false).map(product -> product.id);
        Mirror<Integer> first = new Mirror<>();
        Mirror<Integer> second = new Mirror<>();
        try (Subscription top = rowcast.subscribe(sorted.limit(Limit.of(4)), first);
                Subscription page = rowcast.subscribe(sorted.offset(4).limit(Limit.of(4)), second)) {
            write();
            assertThat(List.of(top.tier(), page.tier())).containsOnly(Tier.RETAIN);
            assertThat(first.rows()).as(top.sql()).containsExactlyElementsOf(found(sort, 0));
            assertThat(second.rows()).as(page.sql()).containsExactlyElementsOf(found(sort, 1));

            for (String change : List.of(
                    "delete from product where id = " + first.rows().get(0),
                    "update product set published = not published where id in (4, "
                            + first.rows().get(1) + ")",
                    "update product set price = null, grade = 'LOW', name = 'B' where id > 9;"
                            + " update category set name = 'Zoo' where id = 4")) {
                write(change);
                assertThat(first.rows()).as(change).containsExactlyInAnyOrderElementsOf(found(sort, 0));
                assertThat(second.rows()).as(change).containsExactlyInAnyOrderElementsOf(found(sort, 1));
            }
        }
    }

    @Test
    void sortWithoutALimitOrdersTheSnapshot() {
        Sort sort = Sort.by(desc("price"), asc("id"));
        Mirror<Integer> all = new Mirror<>();
        try (Subscription subscription =
                rowcast.subscribe(PRODUCTS.sortBy(sort).limit(Limit.unlimited()).map(product -> product.id), all)) {
            write();
            assertThat(all.rows())
                    .as(subscription.sql())
                    .containsExactlyElementsOf(Stream.of(0, 1, 2)
                            .flatMap(page -> found(sort, page).stream())
                            .toList());
        }
    }

    @Test
    void orderByALocaleIsRereadWithItsTiesByKey() {
        Sort sort = Sort.by("title");
        LiveQuery<Integer> query = PRODUCTS.sortBy(sort).limit(Limit.of(4)).map(product -> product.id);
        Mirror<Integer> top = new Mirror<>();
        try (Subscription subscription = rowcast.subscribe(query, top)) {
            write();
            assertThat(top.rows()).isEqualTo(found(sort, 0));
            write("update product set title = 'Á' where id = 2");

            assertThat(subscription.tier()).isEqualTo(Tier.REREAD);
            assertThat(subscription.reason()).contains("collation", "en-x-icu");
            assertThat(top.rows()).containsExactlyInAnyOrderElementsOf(found(sort, 0));
        }
        assertRefused(() -> rowcast.subscribe(query.allowReread(false), top), "NEEDS_REREAD", "en-x-icu");
    }

    @ParameterizedTest
    @CsvSource({"name, RETAIN", "title, REREAD"})
    void changeToAnEntityOfADistinctSpecificationIsAnUpdate(String order, Tier tier) {
        Specification<Product> inTools = (product, query, builder) -> {
            query.distinct(true);
            product.fetch("category");
            return builder.equal(product.get("category").get("id"), 1);
        };
        Mirror<Product> top = new Mirror<>();
        try (Subscription subscription = rowcast.subscribe(
                LiveQuery.of(Product.class, inTools).sortBy(Sort.by(order)).limit(Limit.of(9)), top)) {
            write("update product set price = 99 where id = 6", "update category set name = 'hardware' where id = 1");

            assertThat(subscription.tier()).isEqualTo(tier);
            assertThat(top.changes()).isNotEmpty().allSatisfy(change -> {
                assertThat(change.kind()).isEqualTo(Change.Kind.UPDATED);
                assertThat(change.key().columns()).containsExactly("id");
            });
        }
    }

    @Test
    void declaredListenersAreTopNInEachForm() {
        write("update product set price = 100 + id where id < 7", "delete from product where id = 6");

        Shop shop = application.getBean(Shop.class);
        assertThat(shop.bySpecification.rows()).map(product -> product.id).containsExactlyInAnyOrder(5, 3);
        assertThat(shop.byJpql.rows()).containsExactlyInAnyOrder(4, 3);
    }

    @Test
    void criteriaQueryTakesALimit() {
        CriteriaBuilder builder = entities.getCriteriaBuilder();
        CriteriaQuery<String> query = builder.createQuery(String.class);
        Root<Product> product = query.from(Product.class);
        query.select(product.get("category").get("name"))
                .groupBy(product.get("category").get("name"))
                .orderBy(builder.desc(builder.max(product.get("id"))));
        Mirror<String> latest = new Mirror<>();
        try (Subscription subscription = rowcast.subscribe(LiveQuery.of(query).limit(Limit.of(2)), latest)) {
            write();
            assertThat(latest.rows()).containsExactly("Books", "tools");
            write("delete from product where id = 12");

            assertThat(subscription.tier()).isEqualTo(Tier.RETAIN);
            assertThat(latest.rows()).containsExactlyInAnyOrder("tools", "art");
        }
    }

    @Test
    void renamingACategoryRefreshesItsProducts() {
        Mirror<Product> index = application.getBean(Shop.class).index;
        int before = index.changes().size();

        write("update category set name = 'hardware' where id = 1");

        assertThat(index.changes().subList(before, index.changes().size()))
                .map(change -> change.kind() + " " + change.row().id + " " + change.previous().category.name + " to "
                        + change.row().category.name)
                .containsExactlyInAnyOrder(
                        "UPDATED 1 tools to hardware", "UPDATED 6 tools to hardware", "UPDATED 11 tools to hardware");
        assertThat(index.rows()).filteredOn(product -> product.category == null).hasSize(2);
    }

    @Test
    void joinWithoutASnapshotGetsTheFirstCommitAfterSubscribeReturns() {
        for (int id = 1; id <= 3; id++) {
            Mirror<Row> mirror = new Mirror<>();
            // Each reads another column, so that its rows are not held already.
            String column = List.of("label", "title", "price").get(id - 1);
            try (Subscription subscription = rowcast.subscribe(
                    LiveQuery.sql("select t.name, p." + column
                            + " from tag t join product p on p.name = t.name and p.id = 1"),
                    mirror)) {
                write("insert into tag values ('A')");

                assertThat(subscription.tier()).isEqualTo(Tier.RETAIN);
                assertThat(mirror.changes()).map(Change::kind).containsExactly(Change.Kind.INSERTED);
            }
        }
    }

    @Test
    void snapshotComesOnAQuietDatabase() {
        LiveQuery<Row> query = LiveQuery.sql("select min(title collate \"C\") from product where id > 1");
        Mirror<Row> loaded = new Mirror<>();
        Mirror<Row> joined = new Mirror<>();
        try (Subscription first = rowcast.subscribe(query, loaded)) {
            eventually(() -> assertThat(loaded.texts()).as(first.sql()).containsExactly("A"));
            try (Subscription second = rowcast.subscribe(query, joined)) {
                eventually(() -> assertThat(joined.texts()).as(second.sql()).containsExactly("A"));
            }
        }
    }

    @Test
    void rowThatATransactionInsertsAndDeletesIsNoChange() {
        Mirror<Product> top = new Mirror<>();
        try (Subscription subscription =
                rowcast.subscribe(PRODUCTS.sortBy(Sort.by("id")).limit(Limit.of(1)), top)) {
            write("insert into product (id, published) values (0, true); delete from product where id = 0");

            assertThat(subscription.tier()).isEqualTo(Tier.RETAIN);
            assertThat(top.changes()).map(Change::kind).containsExactly(Change.Kind.RESET, Change.Kind.INSERTED);
        }
    }

    @Test
    void deletingOneOfEqualKeylessRowsRemovesOneCopy() {
        write("insert into tag values ('new'), ('new'), ('new')");
        Mirror<Row> tags = new Mirror<>();
        try (Subscription subscription =
                rowcast.subscribe(LiveQuery.sql("select name from tag").withSnapshot(), tags)) {
            write("delete from tag where ctid = (select min(ctid) from tag)");

            assertThat(subscription.tier()).isEqualTo(Tier.RETAIN);
            assertThat(tags.history())
                    .containsExactly("RESET", "INSERTED new", "INSERTED new", "INSERTED new", "DELETED new");
            assertThat(tags.texts()).containsExactly("new", "new");
        }
    }

    @Test
    void whatCannotBeSortedOrLimitedIsRefused() {
        Mirror<Product> mirror = new Mirror<>();
        LiveQuery<Row> sql = LiveQuery.sql("select * from product");
        LiveQuery<Product> limited = LiveQuery.of(((HibernateCriteriaBuilder) entities.getCriteriaBuilder())
                .createQuery("from Product order by id limit 3", Product.class));

        assertRefused(
                () -> rowcast.subscribe(PRODUCTS.sortBy(Sort.by("prize")), mirror),
                "INVALID_QUERY",
                "No property 'prize' found for type 'Product'");
        assertRefused(
                () -> rowcast.subscribe(PRODUCTS.sortBy(Sort.by("category.name; --")), mirror),
                "INVALID_QUERY",
                "must only contain property references");
        assertRefused(
                () -> rowcast.subscribe(limited.offset(1), mirror), "INVALID_QUERY", "limit or an offset of its own");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PRODUCTS.limit(Limit.of(0)))
                .withMessageContaining("positive");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PRODUCTS.offset(-1))
                .withMessageContaining("negative");
        assertThatIllegalStateException()
                .isThrownBy(() -> limited.sortBy(Sort.by("id")))
                .withMessageContaining("orderBy");
        assertThatIllegalStateException()
                .isThrownBy(() -> sql.sortBy(Sort.by("id")))
                .withMessageContaining("ORDER BY");
        assertThatIllegalStateException()
                .isThrownBy(() -> sql.limit(Limit.of(1)))
                .withMessageContaining("in its text");
    }

    /** The database leaves the order of ties open, and Rowcast's is by key. */
    private static List<Integer> found(Sort sort, int page) {
        return entities.callInTransaction(manager -> new SimpleJpaRepository<Product, Integer>(Product.class, manager)
                .findAll(PUBLISHED, PageRequest.of(page, 4, sort.and(Sort.by("id"))))
                .map(product -> product.id)
                .getContent());
    }

    private static void write(String... transactions) {
        DATABASE.execute(transactions);
        rowcast.sync(PATIENCE);
    }

    enum Grade {
        LOW,
        MEDIUM,
        HIGH
    }

    @Entity(name = "Category")
    static class Category {
        @Id
        Integer id;

        String name;
    }

    @Entity(name = "Product")
    static class Product {
        @Id
        Integer id;

        String name;
        String title;
        Integer price;
        boolean published;

        @Enumerated
        @JdbcTypeCode(SqlTypes.NAMED_ENUM)
        Grade grade;

        @Enumerated(EnumType.STRING)
        Grade label;

        @ManyToOne
        Category category;
    }

    static class Shop {
        final Mirror<Product> index = new Mirror<>();
        final Mirror<Product> bySpecification = new Mirror<>();
        final Mirror<Integer> byJpql = new Mirror<>();

        @Bean
        static PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(Product.class.getName(), Category.class.getName());
        }

        @Subscribe(jpql = "from Product p left join fetch p.category where p.published", snapshot = true)
        void index(ChangeBatch<Product> batch) {
            index.accept(batch);
        }

        @Subscribe(criteria = "dearest", limit = 2, snapshot = true)
        void bySpecification(ChangeBatch<Product> batch) {
            bySpecification.accept(batch);
        }

        @Subscribe(
                jpql =
                        "select id from Product order by price desc nulls last offset 1 rows fetch first :most rows only",
                binds = "2",
                snapshot = true)
        void byJpql(ChangeBatch<Integer> batch) {
            byJpql.accept(batch);
        }

        Specification<Product> dearest() {
            return (product, query, builder) -> {
                query.orderBy(builder.desc(product.get("price"), Nulls.LAST));
                return builder.isTrue(product.get("published"));
            };
        }
    }
}
