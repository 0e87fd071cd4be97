import type { Deadline } from "../../deadline.ts";
import { ClientMessage } from "./bindings/events.ts";
import { SendEvent } from "./bindings/xproto.ts";
import { serverTime } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { wordsOf } from "./properties.ts";

/** How long an app that cannot be pinged is given to read its events. */
const UNPINGABLE_GRACE_MS = 100;

let lastPing = 0;

/**
 * Waits until the app has read the events sent to it so far: it answers a ping only after them. The answer goes to the
 * root, which the window list listens to. False when time ran out first.
 */
export async function appCaughtUp(x: Connection, window: number, deadline: Deadline): Promise<boolean> {
  const { WM_PROTOCOLS, _NET_WM_PING } = x.atoms;
  const [protocols, time] = await Promise.all([wordsOf(x, window, "WM_PROTOCOLS"), serverTime(x)]);
  if (!protocols.includes(_NET_WM_PING)) {
    await deadline.sleep(UNPINGABLE_GRACE_MS);
    return true;
  }
  const serial = ++lastPing;
  let settle: (answered: boolean) => void = () => {};
  const settled = new Promise<boolean>((resolve) => settle = resolve);
  using _listening = x.listen((event) => {
    const answer = event.kind === "message" && event.data[0] === _NET_WM_PING && event.data[3] === serial;
    if (answer || (event.kind === "structure" && event.destroyed && event.window === window)) settle(true);
  });
  x.send(SendEvent(window, ClientMessage(window, WM_PROTOCOLS, [_NET_WM_PING, time, window, serial])))
    .catch(() => settle(true));
  return await settled.finally(deadline.onExpiry(() => settle(false)));
}
