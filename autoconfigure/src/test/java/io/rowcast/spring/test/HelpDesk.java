package io.rowcast.spring.test;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.spring.Subscribe;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** An application with each kind of declared subscription, which knows nothing of being tested. */
@SpringBootConfiguration
@EnableAutoConfiguration
class HelpDesk {

    @Bean
    @Primary
    Clock clock() {
        return Clock.systemUTC();
    }

    @Bean
    @Subscribe
    Specification<Ticket> openTickets() {
        return Ticket.OPEN;
    }

    @Bean
    Desk desk(JdbcTemplate jdbc) {
        return new Desk(jdbc);
    }

    record Hour(Instant windowStart, long tickets) {}

    static class Desk {
        /** How many further calls of a listener for priority 13 or 14 throw. */
        static final AtomicInteger JAMS = new AtomicInteger();

        static volatile long lastEscalation;

        private final JdbcTemplate jdbc;

        Desk(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        /** Each call sets off the next. */
        @Transactional
        @Subscribe(sql = "select id from ticket where status = 'ESCALATED'", on = Change.Kind.INSERTED)
        void escalate(Change<Long> change) {
            if (change.row() < lastEscalation) {
                jdbc.update("insert into ticket (id, status) values (?, 'ESCALATED')", change.row() + 1);
            }
        }

        @Subscribe(sql = "select id from ticket where priority = 13", on = Change.Kind.INSERTED)
        void print(Change<Long> change) {
            jam();
        }

        @Subscribe(sql = "select id from ticket where priority = 14", scope = Subscribe.Scope.INSTANCE)
        void show(ChangeBatch<Long> batch) {
            jam();
        }

        @Subscribe(sql = "select 10 / (priority - 15) from ticket where id = 15", scope = Subscribe.Scope.INSTANCE)
        void share(Change<Integer> change) {}

        @Subscribe(sql = """
                select window_start, count(*) as tickets from tumble(ticket, opened_at, '1 hour')
                group by window_start""", closeAfter = "5m", retention = "2h")
        void report(Change<Hour> change) {}

        private static void jam() {
            if (JAMS.getAndDecrement() > 0) {
                throw new IllegalStateException("paper jam");
            }
        }
    }
}
