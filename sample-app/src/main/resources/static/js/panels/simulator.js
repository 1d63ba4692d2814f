import { onConnection } from "../lib/connection.js";
import { send } from "../lib/http.js";

export function simulatorSwitch(button) {
  async function ask(method, state) {
    try {
      button.ariaChecked = (await send(method, "simulator", state)).running;
    } catch {
      // The switch stays as it was, and the indicator beside it says that the shop is out of reach.
    }
  }

  button.onclick = () => ask("PUT", { running: button.ariaChecked !== "true" });
  // Another tab may have switched it while this one was hidden, or the shop may have restarted.
  let before;
  onConnection((state) => {
    if (state === "Live" && before !== "Live") {
      ask("GET");
    }
    before = state;
  });
}
