import { element, setText } from "./dom.js";

const MINUTE = 60_000;
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function clockTime(millis) {
  return CLOCK.format(millis);
}

/**
 * A bar for each `step` of the last `span` milliseconds, and one for the step that has begun.
 *
 * A bar is `{start, value, pending, label}`, where `pending` is the part of its value that is drawn hatched.
 */
export class TimeChart {
  #host;
  #step;
  #span;
  #slots = new Map();
  #ticks = [0, 1, 2].map(() => element("span"));
  #plot = element("div", { class: "plot" });

  constructor(host, { step, span }) {
    this.#host = host;
    this.#step = step;
    this.#span = span;
    host.replaceChildren(element("div", { class: "scale" }, ...this.#ticks), this.#plot);
  }

  show(bars) {
    const last = Math.floor(Date.now() / this.#step) * this.#step;
    const first = last - this.#span;
    const drawn = new Map(bars.filter(({ start }) => start >= first && start <= last).map((bar) => [bar.start, bar]));
    const highest = [...drawn.values()].sort((a, b) => b.value - a.value)[0];
    const top = roundUp(highest?.value > 0 ? highest.value : 100);
    [top, top / 2, 0].forEach((value, i) => setText(this.#ticks[i], COMPACT.format(value)));
    this.#slide(first, last);
    for (const [start, slot] of this.#slots) {
      const bar = drawn.get(start);
      slot.style.setProperty("--height", share(bar?.value, top));
      slot.style.setProperty("--pending", share(bar?.pending, bar?.value));
      slot.title = bar ? `${clockTime(start)}: ${bar.label}` : "";
    }
    const summary = highest ? `The highest is at ${clockTime(highest.start)}: ${highest.label}.` : "It is empty.";
    this.#host.ariaLabel = `Bar chart from ${clockTime(first)} to now. ${summary}`;
  }

  /** A slot keeps its element while it moves left, so that only a bar whose value changes is seen to grow. */
  #slide(first, last) {
    if (this.#slots.has(first) && this.#slots.has(last)) {
      return;
    }
    const slots = new Map();
    for (let start = first; start <= last; start += this.#step) {
      slots.set(start, this.#slots.get(start) ?? slot(start));
    }
    this.#slots = slots;
    this.#plot.replaceChildren(...slots.values());
  }
}

function slot(start) {
  const minute = start % MINUTE === 0 ? [element("span", {}, clockTime(start).slice(0, -3))] : [];
  return element("div", { class: "slot" }, element("div", { class: "bar" }), ...minute);
}

function share(part, whole) {
  return part > 0 && whole > 0 ? Math.min(part / whole, 1) : 0;
}

/** To a number whose half is round too. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((factor) => factor * power >= value) ?? 10) * power;
}
