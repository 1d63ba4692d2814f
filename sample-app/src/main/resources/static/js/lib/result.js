/** A query's rows by key, folded from its batches. */
export class Result {
  rows = new Map();

  apply(batch) {
    for (const change of batch.changes) {
      if (change.kind === "RESET") {
        this.rows.clear();
      } else if (change.kind === "DELETED") {
        this.rows.delete(JSON.stringify(change.key));
      } else {
        this.rows.set(JSON.stringify(change.key), change.row);
      }
    }
  }
}
