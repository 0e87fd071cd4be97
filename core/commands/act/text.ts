import { z } from "zod";
import type { Deadline } from "../../../platform/deadline.ts";
import { DesktopError, invalidArgs } from "../../../platform/errors.ts";
import type { Gesture } from "../../../platform/input.ts";
import type { UiNode } from "../../../platform/node.ts";
import type { TextPage } from "../../../platform/tree.ts";
import { act, actOn, type Recipe, refActionArgs } from "../../actions/act.ts";
import { takesText, whereToType } from "../../actions/actionability.ts";
import { LastSelection, MAX_SEARCHED_CHARS, selectingKeys, selectionOf } from "../../actions/caret.ts";
import { applyChange } from "../../actions/pipeline.ts";
import type { ActionResult, Verdict } from "../../actions/result.ts";
import { chooseRoute } from "../../actions/routes.ts";
import { keys, type Synthetic } from "../../actions/synthetic.ts";
import { boundedText, flag, MAX_TEXT_BYTES, milliseconds, type Scope, targetText } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { type Element, elementOf, resolveElement } from "../../element.ts";
import { Secrets } from "../../tree/secrets.ts";
import { keyboardOf, toKeyboard } from "./keys.ts";

const MAX_TYPED_BYTES = 10_000;
const PICKER_ROLES = ["combobox", "datefield", "timefield", "colorwell"];

const refAction = { capability: "input", waits: true, positionals: ["ref_id"] } as const;
const secretArg = { secret: flag("Treat the field as secret from now on: its content is never read out") };
const VERIFIED: Verdict = {
  outcome: "verified",
  details: { verification_scope: "element_value", application_commit: "not_verified" },
};
const SECURE: Verdict = { outcome: "unverified", reason: "secure_field" };
const MISMATCH: Verdict = { outcome: "unverified", reason: "postcondition_mismatch" };
const NO_EVIDENCE: Verdict = { outcome: "unverified", reason: "insufficient_evidence" };

function lengthOf(text: string): number {
  return [...text].length;
}

/** Toolkits store line ends and spaces in their own ways. */
function canonical(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replaceAll("\u00a0", " ");
}

function textOf(
  { window }: Element,
  node: UiNode,
  offset: number,
  limit: number,
  deadline: Deadline,
): Promise<TextPage | undefined> {
  return window.provider.readText(window, node, { offset, limit }, deadline);
}

function markIfSecret(call: Call, { window, node }: Element): boolean {
  if (call.args.secret === true && node.role === "cell") throw invalidArgs("A cell cannot be kept secret");
  if (call.args.secret === true) call.engine.service(Secrets).declare(window, node);
  return call.args.secret === true || node.states.has("secure");
}

/** A single-line field would take a newline as Enter, or drop it. */
function refuseLineBreak({ role, states }: UiNode, text: string): void {
  if (role === "cell" && /[\r\n\t]/.test(text)) {
    throw invalidArgs("A line break or a tab would move on to another cell", { suggestion: "Set each cell by itself" });
  }
  if (!/[\r\n]/.test(text) || states.has("multiline") || states.has("terminal") || role !== "textfield") return;
  throw invalidArgs("The field holds one line, and the text has a line break", {
    suggestion: "Leave the line break out (printf, not echo). To submit afterwards: agent-desktop press return",
    details: { kind: "line_break_in_single_line_field" },
  });
}

async function typing(call: Call, element: Element, text: string, intervalMs: number | undefined): Promise<Recipe> {
  const { node } = element;
  refuseLineBreak(node, text);
  const secret = markIfSecret(call, element);
  const before = secret || node.states.has("terminal") ? undefined : await textOf(element, node, 0, 0, call.deadline);
  if (before) await element.view.fillValues([node]);
  const length = lengthOf(text);
  return {
    effect: { kind: "text", text },
    intent: intervalMs === undefined ? { kind: "type", text } : undefined,
    async input({ withKeyboard }) {
      const input = await withKeyboard([{ kind: "text", text }]);
      return input && { ...input, intervalMs };
    },
    isMet: () => text === "",
    async verify(after, deadline) {
      if (secret) return SECURE;
      const now = before && await textOf(element, after.node, 0, 0, deadline);
      if (!before || !now) return NO_EVIDENCE;
      // Giving a field the keyboard can move its caret, so the text is looked for where the caret now is, too.
      const starts = [before.selection?.start ?? before.caret, now.caret && now.caret - length, now.total - length];
      const replaced = before.selection ? before.selection.end - before.selection.start : 0;
      const grew = now.total === before.total + length || now.total === before.total + length - replaced;
      for (const start of new Set(starts)) {
        if (start === undefined || start < 0 || !grew) continue;
        const page = await textOf(element, after.node, start, length, deadline);
        if (page && canonical(page.text) === canonical(text)) return VERIFIED;
      }
      // It may have replaced a selection that Firefox did not report.
      if (after.node.value !== node.value && after.node.value?.includes(text)) return MISMATCH;
      // Rich editors keep their text in children, and count each child as one character.
      if (
        !after.node.value || node.role !== "textfield" || node.states.has("multiline") && now.total !== before.total
      ) {
        return now.total === before.total && node.role === "textfield" && !node.states.has("multiline")
          ? { outcome: "contradicted", message: "The field did not take the text" }
          : MISMATCH;
      }
      return { outcome: "contradicted", message: "The field does not hold the text that was typed" };
    },
  };
}

/** A canvas, or an editor that opens in place, has the keyboard without being in the tree. */
async function typeInWindow(
  call: Call,
  args: Scope & { secret?: boolean; if_unchanged?: boolean; interval_ms?: number },
  text: string,
  recipe: (element: Element) => Recipe | Promise<Recipe>,
): Promise<ActionResult> {
  if (args.secret || args.if_unchanged) throw invalidArgs("--secret and --if-unchanged need a field, not the window");
  const { window, view, focused } = await keyboardOf(call, args);
  if (view && focused?.role === "textfield" && takesText(focused)) {
    const field = elementOf({ view, node: focused });
    return await actOn(call, field, await recipe(field));
  }
  const input: Synthetic = { gestures: [{ kind: "text", text }], intervalMs: args.interval_ms };
  const routed = await chooseRoute(call, { window, synthetic: toKeyboard(call, window, input) });
  return await applyChange(call, { ...routed, window, effect: { kind: "text", text } });
}

export const type = defineChange({
  ...refAction,
  name: "type",
  summary: "Insert text at a field's caret; a newline breaks the line and never sends",
  args: {
    ...refActionArgs,
    ref_id: targetText.describe("A ref, a selector, or window for whatever has the keyboard"),
    text: boundedText(MAX_TYPED_BYTES).describe("What to insert"),
    interval_ms: z.int().min(1).max(2000).optional().describe("Send keystrokes this many ms apart"),
    timeout_ms: milliseconds.optional().describe("Time limit in ms (5000, plus 30 for each character)"),
    ...secretArg,
  },
  positionals: ["ref_id", "text"],
  stdin: { arg: "text", maxBytes: MAX_TYPED_BYTES },
  timeoutMs: ({ text, interval_ms: interval, timeout_ms: given }) =>
    interval === undefined ? given ?? 5000 + 30 * text.length : (given ?? 5000) + (interval + 30) * text.length,
  async run(call, args) {
    const text = args.text.replace(/\r\n?/g, "\n");
    // A cell has no caret until it is edited: what is typed there replaces its content.
    const recipe = (element: Element): Recipe | Promise<Recipe> =>
      element.node.role === "cell" && text !== ""
        ? replacing(call, element, text)
        : typing(call, element, text, args.interval_ms);
    const result = args.ref_id === "window"
      ? await typeInWindow(call, args, text, recipe)
      : await act(call, args, recipe, { needsText: true });
    return { ...result, ...args.interval_ms && { keystrokes: lengthOf(text), interval_ms: args.interval_ms } };
  },
});

function isNumeric({ role }: UiNode): boolean {
  return role === "slider" || role === "incrementor" || role === "scrollbar";
}

function replacing(call: Call, element: Element, value: string): Recipe {
  const { node } = element;
  if (node.states.has("terminal") || !(takesText(node) || isNumeric(node) || PICKER_ROLES.includes(node.role))) {
    throw new DesktopError("ACTION_NOT_SUPPORTED", `The ${node.role} has no value that can be set`, {
      suggestion: node.states.has("terminal") ? "Use type" : whereToType(element),
      details: { actionable: false, checks: [{ check: "editable", status: "fail" }] },
    });
  }
  if (node.role === "slider" && (value.trim() === "" || !Number.isFinite(Number(value)))) {
    throw invalidArgs("A slider takes a number");
  }
  refuseLineBreak(node, value);
  const secret = markIfSecret(call, element);
  const same = (text: string): boolean =>
    canonical(text) === canonical(value) || (value === "" && text === "\n") ||
    ((isNumeric(node) || node.role === "cell") && value !== "" && text !== "" &&
      Math.abs(Number(text) - Number(value)) < 1e-6);
  const read = async (now: UiNode, deadline: Deadline): Promise<string | undefined> =>
    (isNumeric(now) ? undefined : (await textOf(element, now, 0, lengthOf(value) + 2, deadline))?.text) ?? now.value;
  const content: Gesture = value === ""
    ? keys(node.role === "cell" ? "forwarddelete" : "backspace")
    : { kind: "text", text: value };
  return {
    effect: { kind: "text", text: value },
    intent: { kind: "set-value", value },
    async input({ withKeyboard }) {
      if (!takesText(node)) return undefined;
      if (node.role === "cell") return await withKeyboard([content, ...value ? [keys("return")] : []]);
      return await withKeyboard([keys("a", call.platform.os === "macos" ? "meta" : "ctrl"), content], {
        anyCaret: true,
      });
    },
    async isMet(now) {
      // What a cell shows may be the result of a formula.
      if (secret || node.role === "cell") return false;
      await now.view.fillValues([now.node]);
      const text = await read(now.node, call.deadline);
      return text !== undefined && same(text);
    },
    async verify(after, deadline) {
      if (secret) return SECURE;
      const text = await read(after.node, deadline);
      if (text === undefined) return NO_EVIDENCE;
      if (same(text) || same(after.node.value ?? "\0")) return VERIFIED;
      // A cell shows a formula's result, or a number in its own format.
      if (node.role === "cell" && text !== (node.value ?? "")) {
        return MISMATCH;
      }
      return { outcome: "contradicted", message: `The ${node.role} does not hold the value that was set` };
    },
  };
}

export const setValue = defineChange({
  ...refAction,
  name: "set-value",
  summary: "Replace a field's text, or set a slider or a cell",
  args: { ...refActionArgs, value: boundedText(MAX_TEXT_BYTES).describe("The new text or number"), ...secretArg },
  positionals: ["ref_id", "value"],
  stdin: { arg: "value", maxBytes: MAX_TEXT_BYTES },
  run: (call, args) => act(call, args, (element) => replacing(call, element, args.value)),
});

export const clear = defineChange({
  ...refAction,
  name: "clear",
  summary: "Empty a field",
  args: refActionArgs,
  run: (call, args) => act(call, args, (element) => replacing(call, element, ""), { needsText: true }),
});

export const selectText = defineChange({
  ...refAction,
  name: "select-text",
  summary: "Select a phrase or a range in a field or document; with neither, all of it",
  args: {
    ...refActionArgs,
    text: z.string().min(1).optional().describe("The phrase to select"),
    nth: z.int().min(0).default(0).describe("Which occurrence of the phrase, from 0"),
    start: z.int().min(0).optional().describe("First character, from 0"),
    end: z.int().min(0).optional().describe("The character after the last; equal to start places the caret"),
  },
  positionals: ["ref_id", "text"],
  conflicts: [["text", "start"], ["text", "end"]],
  async run(call, args) {
    const element = await resolveElement(call, args.ref_id, args);
    const { node } = element;
    const page = node.states.has("secure")
      ? undefined
      : await textOf(element, node, 0, args.text ? MAX_SEARCHED_CHARS : 0, call.deadline);
    if (!page) throw new DesktopError("ACTION_NOT_SUPPORTED", `The ${node.role} has no text that can be selected`);
    let [start, end] = [args.start ?? 0, args.end ?? page.total];
    if (args.text) {
      const pieces = page.text.split(args.text);
      if (pieces.length < args.nth + 2) {
        throw new DesktopError("ELEMENT_NOT_FOUND", "The text does not hold that phrase");
      }
      start = lengthOf(pieces.slice(0, args.nth + 1).join(args.text));
      end = start + lengthOf(args.text);
    }
    if (start > end || end > page.total) throw invalidArgs(`The range must lie within 0 to ${page.total}`);
    const result = await actOn(call, element, {
      effect: { kind: "motion" },
      intent: { kind: "select-text", start, end },
      async input({ withKeyboard }) {
        const gestures = await selectingKeys(call, element, { start, end });
        return gestures && await withKeyboard(gestures, { anyCaret: true });
      },
      async verify(after, deadline) {
        const later = await textOf(element, after.node, 0, 0, deadline);
        const [was, now] = [selectionOf(page), later && selectionOf(later)];
        if (now?.start === start && now.end === end) {
          return { outcome: "verified", details: { verification_scope: "element_state" } };
        }
        // Firefox goes on reporting the old place until its window has the focus, and Chromium can lose the start.
        const stale = !element.window.focused && was?.start === now?.start && was?.end === now?.end;
        if (!now || stale || (now.start === end && now.end === end)) return NO_EVIDENCE;
        return { outcome: "contradicted", message: "The selection is not the one asked for" };
      },
    }, args.if_unchanged);
    call.engine.service(LastSelection).made = { key: node.handle.key, range: { start, end } };
    return { ...result, start, end };
  },
});
