import { ChangeProperty, CreateWindow, EventMask } from "./bindings/xproto.ts";
import { type Connection, perConnection } from "./connection.ts";

/** A window of ours that is never shown, and whose property changes we hear of. */
export function createHiddenWindow(x: Connection): number {
  const window = x.newId();
  const values = { overrideRedirect: 1, eventMask: EventMask.PropertyChange };
  x.post(CreateWindow(window, x.root, { x: -1, y: -1, width: 1, height: 1 }, values));
  return window;
}

const clockOf = perConnection((x) => {
  const clock = { window: createHiddenWindow(x), time: 0 };
  x.listen((event) => {
    if (event.kind === "property" && event.window === clock.window) clock.time = event.time;
  });
  return clock;
});

/** The server tells its time only in events, so this causes one. */
export async function serverTime(x: Connection): Promise<number> {
  const clock = clockOf(x);
  await x.send(ChangeProperty(clock.window, x.atoms._AGENT_DESKTOP_CLOCK, x.atoms.INTEGER, []));
  return clock.time;
}
