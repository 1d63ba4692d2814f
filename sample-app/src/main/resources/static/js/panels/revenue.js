import { setText } from "../lib/dom.js";
import { LiveTable } from "../lib/live-table.js";
import { follow } from "../lib/stream.js";
import { TimeChart, clockTime } from "../lib/time-chart.js";
import { grouped, text } from "../lib/values.js";

const COLUMNS = [
  { name: "start", label: "From", render: (start) => clockTime(Date.parse(start)) },
  { name: "orders", label: "Orders" },
  { name: "revenue", label: "Revenue" },
  { name: "unpaid", label: "Unpaid" },
];

/** A window leaves the result when its retention ends, as a row that is deleted does, so the page prunes nothing. */
export function revenuePanel(panel) {
  const [host, details, note] = [".chart", "details", ".note"].map((part) => panel.querySelector(part));
  const chart = new TimeChart(host, { step: host.dataset.window * 1000, span: host.dataset.retention * 1000 });
  let windows;
  let table;

  function draw() {
    const bars = [...windows.values()].map(bar);
    chart.show(bars);
    const ahead = bars.filter(({ start }) => start > Date.now()).length;
    setText(note, ahead ? `${ahead === 1 ? "1 window lies" : `${ahead} windows lie`} in the future.` : "");
  }

  function tabulate() {
    if (!details.open) {
      table = undefined;
    } else if (windows) {
      const sort = { name: "start", descending: true };
      table ??= new LiveTable(details.querySelector(".rows"), { label: "Revenue by window", columns: COLUMNS, sort });
      table.show(windows);
    }
  }

  details.ontoggle = tabulate;
  // The axis moves on, also when nothing is sold.
  setInterval(() => windows && draw(), 1000);
  follow(() => ({ url: "sales/revenue", shared: true }), {
    rows(rows) {
      windows = new Map(rows);
      draw();
      tabulate();
    },
    problem: (message) => setText(panel.querySelector(".problem"), message),
  });
}

function bar({ start, orders, revenue, unpaid }) {
  const count = text(orders) === "1" ? "1 order" : `${grouped(orders, 0)} orders`;
  return {
    start: Date.parse(start),
    value: Number(text(revenue)),
    pending: Number(text(unpaid)),
    label: `${grouped(revenue, 2)} from ${count}, ${grouped(unpaid, 2)} unpaid`,
  };
}
