import { element, setText } from "../lib/dom.js";
import { send } from "../lib/http.js";
import { LiveTable } from "../lib/live-table.js";
import { follow } from "../lib/stream.js";
import { EXAMPLES } from "./examples.js";

const TIERS = {
  MATCH: "Each change is matched in memory. After the snapshot, the database is not asked again.",
  FOLD: "Each commit moves running totals in memory. After the first read, the database is not asked again.",
  RETAIN: "It is kept from rows in memory. After the first read, the database is not asked again.",
  REREAD: "The database runs it again when a relevant change commits.",
};

export function queryPanel(panel) {
  const form = panel.querySelector("form");
  const [verdict, problem, rows] = [".verdict", ".problem", ".rows"].map((part) => panel.querySelector(part));
  const { sql: input, release: releaseButton } = form.elements;
  // Browsers allow six connections to a server. Four carry the shared streams and one must stay free for requests, so only
  // one window at a time has a query of its own.
  const windows = new BroadcastChannel("query");
  let stop = () => {};

  const chips = EXAMPLES.map((example) => {
    const chip = element("button", { type: "button" }, example.label);
    chip.onclick = () => run(example.sql);
    return chip;
  });

  function release() {
    stop();
    [verdict, problem, rows].forEach((part) => part.replaceChildren());
    chips.forEach((chip) => (chip.ariaPressed = false));
    delete panel.dataset.subscription;
  }

  function run(sql) {
    release();
    input.value = sql;
    const chosen = EXAMPLES.findIndex((example) => example.sql === sql);
    chips.forEach((chip, i) => (chip.ariaPressed = i === chosen));
    let table;
    stop = follow(() => subscribe(sql), {
      opened({ id, tier, reason, columns }) {
        panel.dataset.subscription = id;
        windows.postMessage("subscribed");
        verdict.replaceChildren(
          element("strong", { "data-tier": tier }, tier),
          element("span", {}, TIERS[tier] ?? "", reason ? element("span", { class: "reason" }, `Why: ${reason}`) : ""));
        table ??= new LiveTable(rows, {
          label: "Result",
          columns: columns.map((name) => ({ name })),
          sort: EXAMPLES[chosen]?.sort,
        });
      },
      rows: (result) => table.show(result),
      problem: (message) => setText(problem, message),
    });
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    run(input.value);
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  };
  releaseButton.onclick = () => {
    release();
    verdict.textContent = "Not subscribed.";
  };
  windows.onmessage = () => {
    if (!document.hidden && panel.dataset.subscription) {
      release();
      verdict.textContent = "Released, since another window has subscribed.";
    }
  };
  panel.querySelector(".examples").append(...chips);
  run(EXAMPLES.find(({ label }) => label === "Join").sql);
}

async function subscribe(sql) {
  const subscription = await send("POST", "rowcast/subscriptions", { sql });
  const url = `rowcast/subscriptions/${encodeURIComponent(subscription.id)}`;
  // If the server cannot be told, it ends the subscription itself after its idle timeout.
  return { ...subscription, url: `${url}/events`, release: () => send("DELETE", url).catch(() => {}) };
}
