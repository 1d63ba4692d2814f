import { element, mark, setText } from "../lib/dom.js";
import { follow } from "../lib/stream.js";
import { compare, grouped, same, text } from "../lib/values.js";

/** A stream carries no order, so the panel ranks the rows as the query does: by revenue, and ties by their key. */
export function leadersPanel(panel) {
  const list = panel.querySelector("ol");
  let lines;

  function show(rows) {
    const ranked = [...rows.values()].sort((a, b) => compare(b.revenue, a.revenue) || (a.nickname < b.nickname ? -1 : 1));
    const before = lines;
    lines = new Map(ranked.map((leader) => [leader.nickname, before?.get(leader.nickname) ?? newLine()]));
    ranked.forEach((leader, place) => {
      const line = lines.get(leader.nickname);
      // Moving a node would restart its animation.
      if (list.children[place] !== line.node) {
        list.insertBefore(line.node, list.children[place] ?? null);
      }
      if (before && !same(line.leader, leader)) {
        mark(line.node, line.leader ? "changed" : "entered");
      }
      fill(line, leader, ranked[0]);
    });
    [...list.children].slice(ranked.length).forEach((node) => node.remove());
    setText(panel.querySelector(".note"), ranked.length ? "" : "Nobody has ordered yet.");
  }

  follow(() => ({ url: "customers/leaders", shared: true }), {
    rows: show,
    problem: (message) => setText(panel.querySelector(".problem"), message),
  });
}

function newLine() {
  const [name, orders, revenue] = ["name", "orders", "revenue"].map((part) => element("span", { class: part }));
  return { node: element("li", {}, name, orders, revenue), name, orders, revenue };
}

function fill(line, leader, first) {
  setText(line.name, leader.name);
  setText(line.orders, text(leader.orders) === "1" ? "1 order" : `${text(leader.orders)} orders`);
  setText(line.revenue, grouped(leader.revenue, 2));
  line.node.style.setProperty("--share", Number(text(leader.revenue)) / Number(text(first.revenue)));
  line.leader = leader;
}
