import { report } from "./connection.js";
import { Refusal } from "./http.js";
import { Result } from "./result.js";
import { SharedEventSource } from "./shared-events.js";
import { parse } from "./values.js";

const RETRY_MILLIS = 2000;

/**
 * Follows a result until the returned function is called.
 *
 * `open()` gives `{url, release}`, or `{url, shared: true}` if the stream is the same for every window. It is called
 * again whenever the server no longer knows the stream. The listener has `rows(map)` for a state that the database
 * had, at most once a frame so that a slow machine does not fall behind; `problem(message)`; and optionally `opened(source)` and
 * `batch(batch)`.
 */
export function follow(open, listener) {
  let disconnect = () => {};

  // Browsers allow six connections to a server, so a few tabs in the background would starve the one in front.
  function connectIfVisible() {
    disconnect();
    disconnect = document.hidden ? () => {} : connect(open, listener);
  }

  document.addEventListener("visibilitychange", connectIfVisible);
  connectIfVisible();
  return () => {
    document.removeEventListener("visibilitychange", connectIfVisible);
    disconnect();
  };
}

function connect(open, listener) {
  const stream = Symbol();
  let ended = false;
  let source;
  let events;
  let retry;
  let frame;

  function hangUp() {
    events?.close();
    source?.release?.();
    events = source = undefined;
  }

  function startOver() {
    hangUp();
    report(stream, "Reconnecting");
    retry = setTimeout(start, RETRY_MILLIS);
  }

  async function start() {
    try {
      source = await open();
    } catch (error) {
      if (!ended) {
        listener.problem(error.message);
        if (error instanceof Refusal) {
          report(stream, null);
        } else {
          startOver();
        }
      }
      return;
    }
    if (ended) {
      hangUp();
    } else {
      listener.opened?.(source);
      listen();
    }
  }

  function listen() {
    const result = new Result();
    events = source.shared && window.SharedWorker ? new SharedEventSource(source.url) : new EventSource(source.url);
    events.addEventListener("open", () => report(stream, "Live"));
    events.addEventListener("message", (event) => {
      const batch = parse(event.data);
      result.apply(batch);
      listener.batch?.(batch);
      if (batch.complete) {
        listener.problem("");
        const rows = new Map(result.rows);
        cancelAnimationFrame(frame);
        frame = requestAnimationFrame(() => listener.rows(rows));
      }
    });
    events.addEventListener("failure", (event) => {
      const { code, message } = parse(event.data);
      listener.problem(`${code}: ${message}`);
    });
    // After a lost connection EventSource resumes by itself, with Last-Event-ID. After an error status it gives up.
    events.addEventListener("error", () =>
      events.readyState === EventSource.CLOSED ? startOver() : report(stream, "Reconnecting"));
  }

  start();
  return () => {
    ended = true;
    clearTimeout(retry);
    cancelAnimationFrame(frame);
    hangUp();
    report(stream, null);
  };
}
