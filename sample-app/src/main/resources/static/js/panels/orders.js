import { element, setText } from "../lib/dom.js";
import { send } from "../lib/http.js";
import { LiveTable } from "../lib/live-table.js";
import { follow } from "../lib/stream.js";
import { text } from "../lib/values.js";

const COLUMNS = [
  { name: "id", label: "Order" },
  { name: "customer", label: "Customer" },
  { name: "status", label: "Status", render: (status) => element("span", { "data-status": status }, status) },
  { name: "total", label: "Total" },
];

/** The buttons only write. The table learns of it as it does of any other write: from the stream. */
export function ordersPanel(panel, onBatch) {
  const form = panel.querySelector("form");
  const refusal = panel.querySelector(".refusal");
  const announcement = panel.querySelector("[role=status]");

  async function write(done, method, url, body) {
    setText(refusal, "");
    try {
      await send(method, url, body);
      announcement.textContent = done;
    } catch (error) {
      setText(refusal, error.message);
    }
  }

  function controls(order) {
    const id = text(order.id);
    const [add, advance, cancel] = [0, 1, 2].map(() => element("button", { type: "button" }));
    const assign = (button, label, done, method, path) => {
      setText(button, label);
      button.ariaLabel = `${label}, order ${id}`;
      button.onclick = () => write(`Order ${id} ${done}.`, method, `orders/${id}${path}`);
    };
    assign(add, "Add item", "has one more item", "POST", "/items");
    assign(cancel, "Cancel", "is cancelled", "DELETE", "");
    return {
      node: element("div", {}, add, advance, cancel),
      update: ({ status }) =>
        status === "NEW"
          ? assign(advance, "Pay", "is paid", "POST", "/payment")
          : assign(advance, "Ship", "is shipped", "POST", "/shipment"),
    };
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    write("The order is placed.", "POST", "orders", Object.fromEntries(new FormData(form)));
  };

  const table = new LiveTable(panel.querySelector(".rows"), {
    label: "Open orders",
    columns: COLUMNS,
    controls,
    sort: { name: "id", descending: true },
  });
  follow(() => ({ url: "orders/open", shared: true }), {
    batch: onBatch,
    rows: (rows) => table.show(rows),
    problem: (message) => setText(panel.querySelector(".failure"), message),
  });
}
