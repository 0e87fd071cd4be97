import type { Deadline } from "../../deadline.ts";
import { invalidArgs } from "../../errors.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import { isDBusError } from "../dbus/mod.ts";
import { type Accessible, refused } from "./accessible.ts";
import { callPlan, send, valuePlan, valueRange } from "./actions_calls.ts";
import { type Element, elementOf } from "./element.ts";
import { caretOf, characterCount, codePoints, nativeOffsets } from "./text.ts";

const NO_SUCH_SELECTION = 1000;

/**
 * From 4.14 on, GTK rejects every change of the caret or the selection in all text but an entry's. Removing a
 * selection that does not exist tells which kind this is, and changes nothing.
 */
async function hasFixedCaret(object: Accessible, deadline: Deadline): Promise<boolean> {
  if (!object.app.quirks.caretByKeys) return false;
  return await object.get("Text.RemoveSelection", "b", deadline, "i", NO_SUCH_SELECTION)
    .then(() => false, (thrown) => isDBusError(thrown, "NotSupported") || (refused(thrown) ?? false));
}

async function takesText(element: Element, deadline: Deadline): Promise<boolean> {
  return !element.quirks.web && !element.part && await element.implements("EditableText", deadline);
}

export async function planType(node: UiNode, text: string, deadline: Deadline): Promise<Plan | undefined> {
  const element = elementOf(node);
  if (!await takesText(element, deadline)) return undefined;
  const object = await element.live(deadline);
  // A text view's caret follows what is inserted. A one-line field's stays, so the next text would go before this.
  if (!node.states.has("multiline") && await hasFixedCaret(object, deadline)) return undefined;
  const { offsets, insertLength } = element.quirks;
  return {
    label: "atspi.InsertText",
    deliver: async (deadline) => {
      const [{ caret, selection }, count = 0] = await Promise.all([
        caretOf(object, deadline),
        characterCount(object, deadline),
      ]);
      const start = selection?.start ?? caret ?? count;
      if (selection) {
        await send(object, object.request("EditableText.DeleteText", "ii", [start, selection.end]), deadline);
      }
      const length = insertLength === "utf-8" ? new TextEncoder().encode(text).length : text.length;
      await send(object, object.request("EditableText.InsertText", "isi", [start, text, length]), deadline);
      const end = start + (offsets === "utf-16" ? text.length : codePoints(text));
      // GTK 3 selects nothing and moves no focus for this; a toolkit that declines has put the caret there itself.
      if ((await caretOf(object, deadline)).caret !== end) {
        await object.app.invoke(object.request("Text.SetCaretOffset", "i", [end]), deadline).catch(refused);
      }
    },
  };
}

export async function planSetValue(node: UiNode, value: string, deadline: Deadline): Promise<Plan | undefined> {
  const element = elementOf(node);
  const object = await element.live(deadline);
  const number = value.trim() === "" ? NaN : Number(value);
  if (["slider", "incrementor", "scrollbar"].includes(node.role) && value !== "") {
    const range = await valueRange(object, deadline);
    if (range) {
      const [min, , max] = range;
      if (!Number.isFinite(number)) throw invalidArgs(`A ${node.role} takes a number`);
      if (min < max && (number < min || number > max)) throw invalidArgs(`The value must be between ${min} and ${max}`);
      return valuePlan(object, number);
    }
  }
  if (await takesText(element, deadline)) return callPlan(object, "EditableText.SetTextContents", "s", value);
  return element.parent?.isSheet && Number.isFinite(number) ? valuePlan(object, number) : undefined;
}

export async function planSelectText(
  node: UiNode,
  start: number,
  end: number,
  deadline: Deadline,
): Promise<Plan | undefined> {
  const element = elementOf(node);
  const object = await element.live(deadline);
  if (await characterCount(object, deadline) === undefined || await hasFixedCaret(object, deadline)) return undefined;
  const base = element.part?.kind === "text" ? element.part.start : 0;
  const range = await nativeOffsets(object, [base + start, base + end], deadline);
  return {
    label: start === end ? "atspi.SetCaretOffset" : "atspi.SetSelection",
    async deliver(deadline) {
      // A click may have come between the planning and now.
      const { selection } = await caretOf(object, deadline);
      if (start < end && selection && !element.quirks.losesChangedSelection) {
        return await send(object, object.request("Text.SetSelection", "iii", [0, ...range]), deadline);
      }
      // LibreOffice would stretch the selection to the caret.
      if (selection) await object.app.invoke(object.request("Text.RemoveSelection", "i", [0]), deadline).catch(refused);
      const request = start < end
        ? object.request("Text.AddSelection", "ii", range)
        : object.request("Text.SetCaretOffset", "i", [range[0]]);
      await send(object, request, deadline);
    },
  };
}
