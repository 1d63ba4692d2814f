import { mark, setText } from "../lib/dom.js";
import { follow } from "../lib/stream.js";
import { grouped } from "../lib/values.js";

/** The result is always one row. Each <dd> names the member that it shows. */
export function totalsPanel(panel) {
  let settled = false;

  function show(rows) {
    const [totals] = rows.values();
    for (const figure of panel.querySelectorAll("dd")) {
      const { member, decimals } = figure.dataset;
      const value = totals?.[member] ?? null;
      const shown = value === null ? "None" : grouped(value, decimals);
      if (settled && shown !== figure.textContent) {
        mark(figure, "changed");
      }
      setText(figure, shown);
    }
    settled = true;
  }

  follow(() => ({ url: "sales/totals", shared: true }), {
    rows: show,
    problem: (message) => setText(panel.querySelector(".problem"), message),
  });
}
