import { parse } from "./values.js";

/** The server understood the request and said no, so sending it again would not help. */
export class Refusal extends Error {}

/** Returns the answer's JSON, or null if it has none. Throws an error whose message can be shown. */
export async function send(method, url, body) {
  let response;
  let answer;
  try {
    response = await fetch(url, {
      method,
      headers: body === undefined ? {} : { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      // Lets a page that is closing still delete its subscription.
      keepalive: method === "DELETE",
    });
    answer = response.headers.get("Content-Type")?.includes("json") ? parse(await response.text()) : null;
  } catch (cause) {
    throw new Error("The shop cannot be reached.", { cause });
  }
  if (!response.ok) {
    const detail = answer?.detail ?? `The shop answered with status ${response.status}.`;
    const message = answer?.code ? `${answer.code}: ${detail}` : detail;
    throw response.status < 500 ? new Refusal(message) : new Error(message);
  }
  return answer;
}
