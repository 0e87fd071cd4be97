import { z } from "zod";
import type { Combo } from "../../../platform/input.ts";
import { act } from "../../actions/act.ts";
import { parseCombo, refuseBlocked, withModifiers } from "../../actions/combo.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { chooseRoute } from "../../actions/routes.ts";
import { flag, scopeArgs, targetText, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { elementOf } from "../../element.ts";
import { Holds } from "../screen/holds.ts";
import { resolveWindow } from "../../scope.ts";
import { observe } from "../../tree/view.ts";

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
    const window = await resolveWindow(call, args, "last");
    const view = window.accessible ? call.own(await observe(call, window, { extent: "visible" })) : undefined;
    const focused = view?.nodes.findLast(({ states }) => states.has("focused"));
    const routed = await chooseRoute(call, {
      window,
      semantic: view &&
        (() => window.provider.plan(window, focused ?? view.root, { kind: "press", combo }, call.deadline)),
      synthetic: () => Promise.resolve({ gestures: [{ kind: "keys", combo }] }),
    });
    const element = focused && elementOf({ view: view!, node: focused });
    return await applyChange(call, { ...routed, window, element, effect: { kind: "keys", combo } });
  },
});
