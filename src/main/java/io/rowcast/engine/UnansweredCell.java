package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.Row;

/**
 * A row change whose effect on one subscription depends on a cell that the source did not send. It takes the place of
 * that row's change.
 *
 * @param subscription the id of the subscription
 * @param column the table column whose cell is missing
 * @param key the row's key, as in {@link Change#key()}
 * @param position where the transaction ends in the database's log
 */
public record UnansweredCell(String subscription, String column, Row key, String position) {}
