/**
 * Browsers allow six connections to a server, and two windows of this page would need ten. So the streams that are the
 * same for all windows are held by a worker that they share. This is the part of EventSource that the page uses.
 */
export class SharedEventSource extends EventTarget {
  readyState = EventSource.CONNECTING;
  #port = new SharedWorker(new URL("shared-events-worker.js", import.meta.url)).port;

  constructor(url) {
    super();
    this.#port.onmessage = ({ data: { type, data, readyState } }) => {
      this.readyState = readyState;
      this.dispatchEvent(new MessageEvent(type, { data }));
    };
    this.#port.postMessage(new URL(url, document.baseURI).href);
  }

  close() {
    this.#port.onmessage = null;
    this.#port.postMessage(null);
  }
}
