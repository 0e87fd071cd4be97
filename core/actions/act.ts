/** A change to one element: find it, wait until it can be acted on, choose a route, and hand it to the pipeline. */
import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError, hasCode } from "../../platform/errors.ts";
import type { UiNode } from "../../platform/node.ts";
import type { Intent } from "../../platform/tree.ts";
import { flag, type Scope, targetArgs } from "../args.ts";
import type { Call } from "../call.ts";
import { type Element, resolveElement } from "../element.ts";
import { observe, type View } from "../tree/view.ts";
import { awaitActionable, fresh } from "./actionability.ts";
import type { Effect } from "./change.ts";
import { type Hands, handsFor } from "./hands.ts";
import { applyChange } from "./pipeline.ts";
import { type ActionResult, postStateOf, skipped, type Verdict } from "./result.ts";
import { chooseRoute } from "./routes.ts";
import type { Synthetic } from "./synthetic.ts";

/** A slow app gets this share of the call's time to show an effect, before the effect counts as missing. */
const VERIFY_SHARE = 0.4;
const MIN_VERIFY_MS = 1000;

export const refActionArgs = {
  ...targetArgs,
  if_unchanged: flag("Refuse if the window has changed since the ref's snapshot"),
};

export interface ActArgs extends Scope {
  ref_id: string;
  if_unchanged?: boolean;
}

/** How one kind of action is done and checked. */
export interface Recipe {
  effect: Effect;
  /** The change by accessibility means. */
  intent?: Intent;
  /** The change as input. */
  input?(hands: Hands): Promise<Synthetic | undefined>;
  /** When this holds, nothing is sent. It is asked again just before delivery. */
  isMet?(element: Element): boolean | Promise<boolean>;
  /** Judges the element as it is afterwards. It is found by its handle, since the action may have renamed it. */
  verify?(after: { view: View; node: UiNode }, deadline: Deadline): Verdict | Promise<Verdict>;
}

async function requireUnchanged(call: Call, { snapshot, window }: Element): Promise<void> {
  const imprint = snapshot?.imprintOf(window);
  if (imprint) {
    using view = await observe(call, window, imprint);
    await view.fillValues();
    if (view.complete && view.fingerprint() === imprint.fingerprint) return;
  }
  const message = imprint
    ? `The window has changed since snapshot ${snapshot!.id}`
    : "--if-unchanged needs a ref from a whole read, snapshot or find of this daemon";
  throw new DesktopError("STALE_REF", message, {
    suggestion: "agent-desktop read",
    details: { kind: "window_changed" },
  });
}

async function judge(call: Call, { window, node }: Element, recipe: Recipe, deadline: Deadline): Promise<Verdict> {
  try {
    using view = await observe(call, window, { root: node.handle, extent: "node", deadline });
    await view.fillValues();
    const verdict = await recipe.verify!({ view, node: view.root }, deadline);
    // Text may have gone on arriving between the read of the value and the verdict.
    if (recipe.effect.kind === "text" && !view.root.states.has("secure")) {
      await window.provider.fill(window, [view.root], ["value"], deadline);
    }
    return { ...verdict, postState: postStateOf(view.root, call.withholdValues) };
  } catch (error) {
    if (!hasCode(error, "STALE_REF", "WINDOW_NOT_FOUND")) throw error;
    return { outcome: "unverified", reason: "final_read_failed" };
  }
}

/** Applies a recipe to an element that has been found and is ready. */
export async function actOn(call: Call, element: Element, recipe: Recipe, ifUnchanged = false): Promise<ActionResult> {
  const { window, node } = element;
  const alreadyMet = async (current: Element): Promise<ActionResult | undefined> =>
    await recipe.isMet?.(current)
      ? skipped(call.command.name, "already in that state", {
        post_state: postStateOf(current.node, call.withholdValues),
      })
      : undefined;
  const met = await alreadyMet(element);
  if (met) return met;

  const { intent, input } = recipe;
  const hands = handsFor(call, element);
  const routed = await chooseRoute(call, {
    window,
    semantic: intent && (() => window.provider.plan(window, node, intent, call.deadline)),
    synthetic: input && ((by, patience) => input(hands(by, patience))),
  });
  return await applyChange(call, {
    ...routed,
    element,
    effect: recipe.effect,
    keepsFocus: intent?.kind === "focus" && call.headed,
    async recheck() {
      if (ifUnchanged) await requireUnchanged(call, element);
      return await alreadyMet(await fresh(call, element));
    },
    verifyMs: Math.max(MIN_VERIFY_MS, call.deadline.remainingMs * VERIFY_SHARE),
    verify: recipe.verify && ((deadline) => judge(call, element, recipe, deadline)),
  });
}

export async function act(
  call: Call,
  args: ActArgs,
  recipeFor: (element: Element) => Recipe | Promise<Recipe>,
  { needsText = false, anyState = false } = {},
): Promise<ActionResult> {
  const found = await resolveElement(call, args.ref_id, args);
  const element = anyState ? found : await awaitActionable(call, found, needsText);
  return await actOn(call, element, await recipeFor(element), args.if_unchanged);
}
