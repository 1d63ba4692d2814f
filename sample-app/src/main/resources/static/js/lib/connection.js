// Sums up the states of the page's streams for the indicator.
import { setText } from "./dom.js";

const WORST_FIRST = ["Reconnecting", "Connecting", "Live"];
const states = new Map();
const listeners = [];

/** A stream that has ended reports null. */
export function report(stream, state) {
  if (state === null) {
    states.delete(stream);
  } else {
    states.set(stream, state);
  }
  const worst = WORST_FIRST.find((candidate) => [...states.values()].includes(candidate)) ?? "Idle";
  listeners.forEach((listener) => listener(worst));
}

export function onConnection(listener) {
  listeners.push(listener);
}

export function showConnection(indicator) {
  onConnection((state) => {
    document.body.dataset.connection = state.toLowerCase();
    setText(indicator, state);
  });
}
