import { z } from "zod";
import type { Combo } from "../../../platform/input.ts";
import type { UiNode } from "../../../platform/node.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import { act } from "../../actions/act.ts";
import { parseCombo, refuseBlocked, withModifiers } from "../../actions/combo.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { chooseRoute, type Ways } from "../../actions/routes.ts";
import type { Synthetic } from "../../actions/synthetic.ts";
import { flag, type Scope, scopeArgs, targetText, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { elementOf } from "../../element.ts";
import { Holds } from "../screen/holds.ts";
import { isListed, resolveWindow } from "../../scope.ts";
import { observe, type View } from "../../tree/view.ts";

export const comboArgs = {
  combo: z.string().describe("Such as return or ctrl+s"),
  force: flag("Allow a combination that can end the session"),
};

/** The combination, once it is known to be valid and allowed. */
export function checkedCombo({ engine, platform }: Call, { combo, force }: { combo: string; force?: boolean }): Combo {
  const parsed = parseCombo(combo, (name) => platform.input.knowsKey(name));
  if (!force) refuseBlocked(withModifiers(parsed, engine.service(Holds).modifiers), platform.os);
  return parsed;
}

/** The window in scope, and the element that has its keyboard, if that is listed. */
export async function keyboardOf(
  call: Call,
  scope: Scope,
): Promise<{ window: WindowInfo; view?: View; focused?: UiNode }> {
  const window = await resolveWindow(call, scope, "last");
  const view = window.accessible ? call.own(await observe(call, window, { extent: "visible" })) : undefined;
  return { window, view, focused: view?.nodes.findLast(({ states }) => states.has("focused")) };
}

/**
 * Addressed keys end with the window losing a focus that it only seemed to have, which closes an editor that opened in
 * place. Where nobody is disturbed by it, the window is given the real focus.
 */
export function toKeyboard(call: Call, window: WindowInfo, input: Synthetic): Ways["synthetic"] {
  const focuses = call.engine.unattended && !window.focused && isListed(window);
  return (by) => Promise.resolve(by === "window" && focuses ? undefined : input);
}

export const press = defineChange({
  name: "press",
  summary: "Press a key or a combination in a window",
  capability: "input",
  waits: true,
  args: {
    ...comboArgs,
    ref_id: targetText.optional().describe("Give this element the keyboard first"),
    ...scopeArgs,
    ...timeoutArg(5000),
  },
  positionals: ["combo"],
  async run(call, args) {
    const combo = checkedCombo(call, args);
    const { ref_id: target } = args;
    if (target !== undefined) {
      return await act(call, { ...args, ref_id: target }, () => ({
        effect: { kind: "keys", combo },
        intent: { kind: "press", combo },
        input: ({ withKeyboard }) => withKeyboard([{ kind: "keys", combo }]),
      }));
    }
    const { window, view, focused } = await keyboardOf(call, args);
    const routed = await chooseRoute(call, {
      window,
      semantic: view &&
        (() => window.provider.plan(window, focused ?? view.root, { kind: "press", combo }, call.deadline)),
      synthetic: toKeyboard(call, window, { gestures: [{ kind: "keys", combo }] }),
    });
    const element = focused && elementOf({ view: view!, node: focused });
    return await applyChange(call, { ...routed, window, element, effect: { kind: "keys", combo } });
  },
});
