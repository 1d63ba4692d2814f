package org.springframework.samples;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.Subscribe;

/** An application's bean that lives under Spring's own package, as those of Spring's samples do. */
public class Clinic {

    @Subscribe(sql = "select id from visit")
    void on(Change<Row> change) {}
}
