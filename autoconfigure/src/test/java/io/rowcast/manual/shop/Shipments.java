package io.rowcast.manual.shop;

import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;

interface Shipments extends JpaRepository<Shipment, Long> {
    List<Shipment> findByOrderId(long orderId);
}
