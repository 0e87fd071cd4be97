import { z } from "zod";
import type { Holdable } from "../../../platform/input.ts";
import type { Plan } from "../../../platform/plan.ts";
import type { Change } from "../../actions/change.ts";
import { formatCombo, modifiersOf } from "../../actions/combo.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { type ActionResult, skipped } from "../../actions/result.ts";
import { requireHeaded } from "../../actions/routes.ts";
import { timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { windowById } from "../../scope.ts";
import { checkedCombo, comboArgs } from "../act/keys.ts";
import { requireOnScreen } from "../act/pointer.ts";
import { Holds } from "./holds.ts";
import { buttonArgs, pointerReport } from "./mouse.ts";

const holdArgs = {
  hold_ms: z.int().min(1).max(3_600_000).default(30_000).describe("Let go by itself after this many ms"),
  ...timeoutArg(5000),
};

/** Where the input lands, for the guards: keys in the focused window, a button at its point. */
async function aim(call: Call, what: Holdable): Promise<Pick<Change, "window" | "point">> {
  requireHeaded(call, what.kind === "keys" ? "focus_steal" : "cursor_move");
  if (what.kind === "button") return { point: await requireOnScreen(call, what.at) };
  const id = await call.platform.windows.focusedId(call.deadline);
  return { window: id === undefined ? undefined : await windowById(call, id) };
}

async function press(call: Call, what: Holdable, holdMs: number): Promise<ActionResult> {
  const holds = call.engine.service(Holds);
  const target = await aim(call, what);
  const down = await call.platform.input.planHold(what, "down", call.deadline);
  const hold = (): void => holds.add(what, call.globals.session, holdMs);
  // One that fails may be down all the same, so it too is let go in time.
  const plan: Plan = { label: down.label, deliver: (deadline) => down.deliver(deadline).finally(hold) };
  return await applyChange(call, {
    ...target,
    route: "headed",
    plan,
    effect: what.kind === "keys" ? { kind: "keys", combo: what.combo } : { kind: "click" },
    recheck() {
      if (!holds.find(what)) return Promise.resolve(undefined);
      hold();
      return Promise.resolve(skipped(call.command.name, down.label));
    },
  });
}

async function release(call: Call, what: Holdable): Promise<ActionResult> {
  const target = await aim(call, what);
  const up = await call.platform.input.planHold(what, "up", call.deadline);
  const forget = (): void => call.engine.service(Holds).forget(what);
  const plan: Plan = { label: up.label, deliver: (deadline) => up.deliver(deadline).then(forget) };
  return await applyChange(call, {
    ...target,
    route: "headed",
    plan,
    effect: { kind: what.kind === "keys" ? "motion" : "click" },
  });
}

export const keyDown = defineChange({
  name: "key-down",
  summary: "Press a key on the real keyboard, and hold it",
  capability: "input",
  args: { ...comboArgs, ...holdArgs },
  positionals: ["combo"],
  async run(call, args) {
    const combo = checkedCombo(call, args);
    return {
      ...await press(call, { kind: "keys", combo }, args.hold_ms),
      combo: formatCombo(combo),
      hold_ms: args.hold_ms,
    };
  },
});

export const keyUp = defineChange({
  name: "key-up",
  summary: "Let go of a key that key-down pressed",
  capability: "input",
  args: { ...comboArgs, ...timeoutArg(5000) },
  positionals: ["combo"],
  async run(call, args) {
    const what = { kind: "keys", combo: checkedCombo(call, { ...args, force: true }) } as const;
    // What was forced down needs no force to come up.
    if (!call.engine.service(Holds).find(what)) checkedCombo(call, args);
    return { ...await release(call, what), combo: formatCombo(what.combo) };
  },
});

export const mouseDown = defineChange({
  name: "mouse-down",
  summary: "Press a button of the real pointer at a point, and hold it",
  capability: "input",
  args: { ...buttonArgs, ...holdArgs },
  async run(call, { xy: at, button, modifiers, hold_ms }) {
    const result = await press(call, { kind: "button", at, button, modifiers: modifiersOf(modifiers) }, hold_ms);
    return { ...pointerReport(result, at), button, hold_ms };
  },
});

export const mouseUp = defineChange({
  name: "mouse-up",
  summary: "Move to a point, and let go of a button that mouse-down pressed",
  capability: "input",
  args: { ...buttonArgs, ...timeoutArg(5000) },
  async run(call, { xy: at, button, modifiers }) {
    const what = { kind: "button", at, button, modifiers: modifiersOf(modifiers) } as const;
    const pressed = call.engine.service(Holds).find(what);
    const all = modifiersOf([...modifiers, ...pressed?.kind === "button" ? pressed.modifiers : []]);
    return { ...pointerReport(await release(call, { ...what, modifiers: all }), at), button };
  },
});
