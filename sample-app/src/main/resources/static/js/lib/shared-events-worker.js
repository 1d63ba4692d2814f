// Holds one EventSource for each URL, and passes its events to every window that reads it. See shared-events.js.
const streams = new Map();

onconnect = ({ ports: [port] }) => {
  let leave;
  port.onmessage = ({ data: url }) => (url === null ? leave() : (leave = join(url, port)));
};

function join(url, port) {
  const stream = streams.get(url) ?? { readers: new Set() };
  streams.set(url, stream);
  stream.readers.add(port);
  // The newcomer needs a snapshot. Since that starts with a RESET, it does the other readers no harm.
  stream.events?.close();
  const events = (stream.events = new EventSource(url));
  for (const type of ["open", "message", "failure", "error"]) {
    events.addEventListener(type, ({ data }) =>
      stream.readers.forEach((reader) => reader.postMessage({ type, data, readyState: events.readyState })));
  }
  return () => {
    port.close();
    stream.readers.delete(port);
    if (stream.readers.size === 0) {
      stream.events.close();
      streams.delete(url);
    }
  };
}
