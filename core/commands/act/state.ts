import { z } from "zod";
import { DesktopError } from "../../../platform/errors.ts";
import type { Gesture } from "../../../platform/input.ts";
import type { UiNode } from "../../../platform/node.ts";
import type { State } from "../../../platform/roles.ts";
import { act, type Recipe, refActionArgs } from "../../actions/act.ts";
import type { Hands } from "../../actions/hands.ts";
import { pointOnItem } from "../../actions/items.ts";
import { opensPopup, throughPopup } from "../../actions/popups.ts";
import type { Verdict } from "../../actions/result.ts";
import { click, keys, type Synthetic } from "../../actions/synthetic.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { type Element, elementOf } from "../../element.ts";
import { bareName } from "../../tree/query.ts";
import { observe } from "../../tree/view.ts";

const refAction = { capability: "input", waits: true, args: refActionArgs, positionals: ["ref_id"] } as const;
const VERIFIED: Verdict = { outcome: "verified", details: { verification_scope: "element_state" } };

export function isCheckable({ role, states }: UiNode): boolean {
  return ["checkbox", "switch", "radiobutton"].includes(role) || states.has("checkable") || isChecked({ states });
}

export function isChecked({ states }: Pick<UiNode, "states">): boolean {
  return states.has("checked") || states.has("pressed");
}

export function isExpandable({ role, states }: UiNode): boolean {
  return states.has("expandable") || states.has("expanded") || ["combobox", "disclosure"].includes(role);
}

async function byClick({ point }: Hands): Promise<Synthetic> {
  return { gestures: [click(await point())] };
}

function unsupported({ role }: UiNode, lack: string): DesktopError {
  return new DesktopError("ACTION_NOT_SUPPORTED", `The ${role} cannot be ${lack}`, {
    suggestion: "Use click instead",
    details: { actionable: false, checks: [{ check: "supported_action", status: "fail" }] },
  });
}

function turning(wanted: boolean | "other"): (element: Element) => Recipe {
  return ({ window, node }) => {
    // A click in its middle would miss the box.
    const bySpace = window.provider.habits(window).hidesItemBoxes && ["treeitem", "option"].includes(node.role);
    if (!isCheckable(node) && !bySpace && (wanted !== "other" || node.role !== "button")) {
      throw unsupported(node, "checked");
    }
    if (node.role === "radiobutton" && isChecked(node) && wanted !== true) {
      throw unsupported(node, "unchecked; check another");
    }
    const goal = wanted === "other" ? !isChecked(node) : wanted;
    const reached = (now: UiNode): boolean => isChecked(now) === goal && !now.states.has("indeterminate");
    return {
      effect: { kind: "click" },
      intent: { kind: "toggle" },
      input: bySpace ? ({ withKeyboard }) => withKeyboard([keys("space")]) : byClick,
      isMet: wanted === "other" ? undefined : (now) => reached(now.node),
      verify: (after) =>
        reached(after.node)
          ? VERIFIED
          : { outcome: "contradicted", message: `It is still ${goal ? "not " : ""}checked` },
    };
  };
}

function hasState(state: State, wanted: boolean): Pick<Recipe, "isMet" | "verify"> {
  return {
    isMet: ({ node }) => node.states.has(state) === wanted,
    verify: ({ node }) =>
      node.states.has(state) === wanted
        ? VERIFIED
        : { outcome: "contradicted", message: `It is still ${wanted ? "not " : ""}${state}` },
  };
}

function opening(kind: "expand" | "collapse"): (element: Element) => Recipe {
  return ({ node }) => {
    if (!isExpandable(node) && !node.states.has("haspopup")) throw unsupported(node, "expanded or collapsed");
    return {
      effect: { kind: "click" },
      intent: { kind },
      // A click on a tree's item only selects it.
      input: async (hands) =>
        ["treeitem", "row", "cell"].includes(node.role)
          ? await hands.withKeyboard([keys(kind === "expand" ? "right" : "left")])
          : { ...await byClick(hands), opensPopup: opensPopup(node) },
      ...hasState("expanded", kind === "expand"),
    };
  };
}

export const toggle = defineChange({
  ...refAction,
  name: "toggle",
  summary: "Flip a checkbox, switch or toggle button",
  run: (call, args) => act(call, args, turning("other")),
});

export const check = defineChange({
  ...refAction,
  name: "check",
  summary: "Tick a checkbox or switch; does nothing if it is already ticked",
  run: (call, args) => act(call, args, turning(true)),
});

export const uncheck = defineChange({
  ...refAction,
  name: "uncheck",
  summary: "Untick a checkbox or switch; does nothing if it is not ticked",
  run: (call, args) => act(call, args, turning(false)),
});

export const expand = defineChange({
  ...refAction,
  name: "expand",
  summary: "Open a tree item, expander or combo box",
  run: (call, args) => act(call, args, opening("expand")),
});

export const collapse = defineChange({
  ...refAction,
  name: "collapse",
  summary: "Close a tree item, expander or combo box",
  run: (call, args) => act(call, args, opening("collapse")),
});

export const focus = defineChange({
  ...refAction,
  name: "focus",
  summary: "Give an element its window's keyboard focus",
  run: (call, args) =>
    act(call, args, () => ({
      effect: { kind: "motion" },
      intent: { kind: "focus" },
      input: ({ withKeyboard }) => withKeyboard([]),
      // Most toolkits report no focus at all in a window that is not the active one.
      verify: (after) =>
        after.node.states.has("focused") ? VERIFIED : { outcome: "unverified", reason: "insufficient_evidence" },
    })),
});

async function byClickOnEntry(call: Call, { window, node }: Element, wanted: string): Promise<Synthetic | undefined> {
  const view = call.own(await observe(call, window, { root: node.handle, extent: "all" }));
  const entries = view.nodes.slice(1).filter((each) => view.itemOf(each));
  const entry = entries.find(({ name }) => name === wanted) ??
    entries.find(({ name }) => bareName(name) === bareName(wanted));
  return entry && { gestures: [click(await pointOnItem(call, elementOf({ view, node: entry })))] };
}

/** A closed combo box steps through its options on the arrow keys. One that lists none must be opened. */
async function byInput(call: Call, element: Element, wanted: string, hands: Hands): Promise<Synthetic | undefined> {
  const { window, node } = element;
  if (node.role !== "combobox") return await byClickOnEntry(call, element, wanted);
  using box = await observe(call, window, { root: node.handle, extent: "all" });
  await box.fillValues([box.root]);
  const options = box.nodes.filter(({ role, states }) => role === "option" && !states.has("disabled"));
  const [from, to] = [box.root.value ?? "", wanted].map((text) =>
    options.findIndex(({ name }) => bareName(name) === bareName(text))
  ) as [number, number];
  if (from < 0 || to < 0) return await throughPopup(call, element, hands, [wanted]);
  const steps = Array<Gesture>(Math.abs(to - from)).fill(keys(to > from ? "down" : "up"));
  // A left click would open the popup, and a middle click pastes into a box that takes text.
  const button = box.nodes.some(({ states }) => states.has("editable")) ? "left" : "middle";
  return await hands.withKeyboard(steps, { button, anyCaret: true });
}

export const select = defineChange({
  ...refAction,
  name: "select",
  summary: "Choose an option of a combo box, list or tab list",
  args: { ...refActionArgs, value: z.string().min(1).describe("The option's visible text") },
  positionals: ["ref_id", "value"],
  run: (call, args) =>
    act(call, args, (element) => ({
      effect: { kind: "click" },
      intent: { kind: "select", option: args.value },
      input: (hands) => byInput(call, element, args.value, hands),
      async verify({ node }, deadline) {
        const isWanted = (text: string | undefined): boolean => bareName(text ?? "") === bareName(args.value);
        if (isWanted(node.value)) return VERIFIED;
        const missed: Verdict = {
          outcome: "contradicted",
          message: `${JSON.stringify(args.value)} did not become the choice`,
        };
        // An item of a combo box's list can be selected without being the box's choice.
        if (node.role === "combobox" && node.value) return missed;
        using inside = await observe(call, element.window, { root: node.handle, extent: "all", deadline });
        const chosen = inside.nodes.filter((each) => each.states.has("selected") || isChecked(each));
        if (chosen.some((each) => isWanted(inside.nameOf(each) || inside.itemText(each)))) return VERIFIED;
        if (!node.value && isWanted(node.name)) return VERIFIED;
        return node.value || chosen.length > 0 ? missed : { outcome: "unverified", reason: "insufficient_evidence" };
      },
    })),
});
