package io.rowcast.manual.shop;

import io.rowcast.Caller;
import io.rowcast.spring.LiveQuery;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Desks {

    @GetMapping("/desks/{desk}/tickets")
    LiveQuery<TicketView> tickets(@PathVariable long desk, Sort sort, Caller caller) {
        return LiveQuery.of(Ticket.class, (ticket, query, cb) -> cb.equal(ticket.get("desk"), desk))
                .sortBy(sort)
                .limit(Limit.of(50))
                .as(caller)
                .withSnapshot()
                .map(TicketView::of);
    }

    record TicketView(long id, String title) {
        static TicketView of(Ticket ticket) {
            return new TicketView(ticket.id, ticket.title);
        }
    }
}
