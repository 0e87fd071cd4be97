import type { Deadline } from "../../deadline.ts";
import type { Input } from "../../input.ts";
import type { Plan } from "../../plan.ts";
import type { Host } from "../../platform.ts";
import { knowsKey } from "../keyboard/keysyms.ts";
import { holdSteps, type Step, stepsOf } from "../keyboard/steps.ts";
import { asIfFocused, sendToWindow } from "./addressed.ts";
import { Extension } from "./bindings/extensions.ts";
import { XkbLockModifiers } from "./bindings/xkb.ts";
import { ModMask } from "./bindings/xproto.ts";
import type { Connection } from "./connection.ts";
import { devicesOf } from "./devices.ts";
import { holdsOf } from "./holds.ts";
import { borrow } from "./loan.ts";
import { BUTTONS, keyboardTurn, keysymsIn, Player } from "./player.ts";
import type { Server } from "./server.ts";
import { guard, undo } from "./undo.ts";
import { windowListOf } from "./window_list.ts";
import { windowNumber } from "./windows.ts";

export function createInput(server: Server, host: Host): Input {
  const planXTest = (deadline: Deadline, deliver: Parameters<Server["plan"]>[1]): Promise<Plan> =>
    server.use(deadline, "connecting to the X server", (x) => {
      x.require(Extension.xtest);
      return Promise.resolve(server.plan("x11.XTest", deliver));
    });
  return {
    knowsKey,
    addressed: {
      plan: (info, gestures, deadline) =>
        server.use(deadline, "reading the window", async (x) => {
          const steps = gestures.flatMap(stepsOf);
          const { window } = await windowListOf(x).get(windowNumber(info));
          return server.plan("x11.SendEvent", (x, deadline) => sendToWindow(x, host, window, steps, deadline));
        }),
      asIfFocused: (info, work, deadline) =>
        server.use(deadline, "reading the window", (x) => asIfFocused(x, windowNumber(info), work, deadline)),
    },
    async plan(gestures, deadline): Promise<Plan> {
      const steps = gestures.flatMap(stepsOf);
      const typesText = gestures.some((gesture) => gesture.kind === "text");
      return await planXTest(deadline, (x, deadline) => sendToDevices(x, host, steps, typesText, deadline));
    },
    async planHold(what, direction, deadline): Promise<Plan> {
      const steps = holdSteps(what, direction);
      return await planXTest(deadline, (x) => holdsOf(x).apply(host, steps));
    },
    borrow: (idleMs, deadline) => borrow(server, idleMs, deadline),
  };
}

async function sendToDevices(
  x: Connection,
  host: Host,
  steps: readonly Step[],
  typesText: boolean,
  deadline: Deadline,
): Promise<void> {
  const keysyms = keysymsIn(steps);
  using _turn = keysyms.length > 0 ? await keyboardTurn(x) : undefined;
  const devices = devicesOf(x);
  const layout = await devices.prepare(keysyms.length > 0);
  const unlockedCaps = typesText && layout.capsLocked;
  const keys = [...new Set(keysyms.flatMap((keysym) => layout.chord(keysym) ?? layout.spare))];
  const pressed = steps.flatMap((step) => step.kind === "button" ? [devices.physical(BUTTONS[step.button])] : []);
  const buttons = [...new Set(pressed)];
  using _guard = keys.length + buttons.length > 0 ? await guard(host, { keys, buttons, unlockedCaps }) : undefined;
  if (unlockedCaps) await x.send(XkbLockModifiers(ModMask.Lock, 0));
  try {
    await new Player(x, host, layout, devices).play(steps, deadline);
  } finally {
    await undo(x, { unlockedCaps });
  }
}
