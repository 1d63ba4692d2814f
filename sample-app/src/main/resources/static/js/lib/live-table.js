import { element, mark, setText } from "./dom.js";
import { compare, isNumber, same, text } from "./values.js";

const MOST_ROWS = 200;

/**
 * Shows a result, and marks the rows that enter, change and leave. A stream carries no order, so the table sorts.
 *
 * A column is `{name, label?, render?}`; `render(value)` gives a node. `controls(row)` gives `{node, update(row)}`.
 */
export class LiveTable {
  #columns;
  #controls;
  #sort;
  #rows = new Map();
  #shown = new Map();
  #settled = false;
  #headings;
  #body = element("tbody");
  #count = element("p", { class: "count" }, "Waiting for the snapshot");
  #frame;

  constructor(host, { label, columns, controls, sort = { name: columns[0]?.name, descending: false } }) {
    this.#columns = columns;
    this.#controls = controls;
    this.#sort = sort;
    this.#headings = columns.map((column) => this.#heading(column));
    const head = element("tr", {}, ...this.#headings);
    if (controls) {
      head.append(element("th", { scope: "col" }, element("span", { class: "unseen" }, "Actions")));
    }
    const table = element("table", { "aria-label": label }, element("thead", {}, head), this.#body);
    this.#frame = element("div", { class: "live-table", tabindex: 0, role: "group", "aria-label": label }, table);
    host.replaceChildren(this.#frame, this.#count);
  }

  show(rows) {
    this.#rows = new Map(rows);
    this.#draw();
    this.#settled = true;
  }

  #heading({ name, label = name }) {
    const button = element("button", { type: "button" }, label);
    button.onclick = () => {
      this.#sort = { name, descending: this.#sort.name === name && !this.#sort.descending };
      this.#draw();
    };
    return element("th", { scope: "col" }, button);
  }

  #draw() {
    const { name, descending } = this.#sort;
    const sorted = [...this.#rows].sort(([, a], [, b]) => compare(a[name], b[name]) * (descending ? -1 : 1));
    const wanted = new Map(sorted.slice(0, MOST_ROWS));
    const focused = document.activeElement;
    for (const [key, line] of this.#shown) {
      if (!wanted.has(key)) {
        this.#shown.delete(key);
        this.#leave(line);
      }
    }
    let next = this.#body.firstElementChild;
    for (const [key, row] of wanted) {
      const line = this.#shown.get(key) ?? this.#enter(key, row);
      this.#fill(line, row);
      while (next?.inert) {
        next = next.nextElementSibling;
      }
      if (line.node === next) {
        next = next.nextElementSibling;
      } else {
        this.#body.insertBefore(line.node, next);
      }
    }
    // Moving a row takes the keyboard's focus from its buttons.
    if (focused !== document.activeElement && this.#body.contains(focused)) {
      focused.focus({ preventScroll: true });
    }
    this.#label(wanted);
  }

  #label(wanted) {
    this.#columns.forEach(({ name }, i) => {
      const direction = this.#sort.descending ? "descending" : "ascending";
      this.#headings[i].ariaSort = name === this.#sort.name ? direction : null;
      this.#headings[i].classList.toggle("number", [...wanted.values()].some((row) => isNumber(row[name])));
    });
    const { size } = this.#rows;
    const all = size === 1 ? "1 row" : `${size || "No"} rows`;
    setText(this.#count, size > wanted.size ? `The first ${wanted.size} of ${all}` : all);
  }

  #enter(key, row) {
    const cells = this.#columns.map(() => element("td"));
    const line = { node: element("tr", {}, ...cells), cells, controls: this.#controls?.(row) };
    if (line.controls) {
      line.node.append(element("td", { class: "actions" }, line.controls.node));
    }
    if (this.#settled) {
      mark(line.node, "entered");
    }
    this.#shown.set(key, line);
    return line;
  }

  #fill(line, row) {
    this.#columns.forEach(({ name, render = text }, i) => {
      const value = row[name];
      if (line.row && same(line.row[name], value)) {
        return;
      }
      const cell = line.cells[i];
      cell.replaceChildren(render(value));
      cell.classList.toggle("number", isNumber(value));
      cell.classList.toggle("null", value === null);
      if (line.row) {
        mark(cell, "changed");
        mark(line.node, "changed");
      }
    });
    line.controls?.update(row);
    line.row = row;
  }

  async #leave({ node }) {
    if (node.contains(document.activeElement)) {
      this.#frame.focus({ preventScroll: true });
    }
    node.inert = true;
    await mark(node, "left");
    node.remove();
  }
}
