import { element } from "../lib/dom.js";
import { same, text } from "../lib/values.js";

const MOST_LINES = 5;

/** Returns the function that takes the open orders' batches. */
export function changesPanel(panel) {
  const list = panel.querySelector("ol");
  return (batch) => {
    const told = batch.changes.filter(({ kind, cause }) => kind === "RESET" || cause !== "SNAPSHOT");
    for (const change of told.slice(-MOST_LINES)) {
      list.prepend(element("li", {},
        element("span", { "data-kind": change.kind }, change.kind),
        element("span", {}, describe(change)),
        element("code", {}, batch.position)));
    }
    [...list.children].slice(MOST_LINES).forEach((line) => line.remove());
  };
}

function describe({ kind, cause, row, previous }) {
  if (kind === "RESET") {
    return cause === "TRUNCATE" ? "The table was truncated" : "Starting from a snapshot";
  }
  const order = `Order ${text(row.id)} of ${row.customer}`;
  if (kind !== "UPDATED") {
    return kind === "INSERTED" ? `${order} entered, with a total of ${text(row.total)}` : `${order} left`;
  }
  const differences = Object.keys(row)
    .filter((name) => !same(previous[name], row[name]))
    .map((name) => `${name} ${text(previous[name])} → ${text(row[name])}`);
  return `${order}: ${differences.join(", ") || "a column that is not shown changed"}`;
}
