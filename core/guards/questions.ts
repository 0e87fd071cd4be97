/** Works out whether a change needs the person's approval, and what exactly they would be approving. */
import type { UiNode } from "../../platform/node.ts";
import type { Change } from "../actions/change.ts";
import { formatCombo, withModifiers } from "../actions/combo.ts";
import type { Call } from "../call.ts";
import { Holds } from "../commands/screen/holds.ts";
import { description } from "../refs/numbering.ts";
import { quote } from "../render.ts";
import { nodeAt } from "../tree/node_at.ts";
import { isInteractive } from "../tree/query.ts";
import { observe, type View } from "../tree/view.ts";
import type { Question } from "./approvals.ts";
import { baseName } from "./callers.ts";
import { keysForRecord, labelForRecord } from "./ledger_rows.ts";
import type { Policy } from "./policy.ts";
import { CHAT_APPS, isField, isSendControl, keysSend, mightSend, sendButtons } from "./sending.ts";

const MAX_DRAFT_CHARS = 1_000_000;
const MAX_PREVIEW_CHARS = 2000;

/** Reads the change's window at most once, and only if a question about it comes up. */
class Surroundings {
  private read?: Promise<View>;

  constructor(private readonly call: Call, private readonly change: Change) {}

  view(): Promise<View> {
    return this.read ??= observe(this.call, this.change.window!, { extent: "visible" }).then((view) =>
      this.call.own(view)
    );
  }

  /** All that the window's fields hold, and all the text inside them. */
  async drafts(): Promise<string[]> {
    const view = await this.view();
    const { window } = view;
    const inField = (node: UiNode): boolean => isField(node) || view.ancestorsOf(node).some(isField);
    const texts = await Promise.all(
      view.nodes.filter((node) => inField(node) && !node.states.has("secure")).map(async (node) =>
        isField(node)
          ? (await window.provider.readText(window, node, { offset: 0, limit: MAX_DRAFT_CHARS }, this.call.deadline))
            ?.text ?? node.value
          : node.name
      ),
    );
    return texts.filter((text): text is string => Boolean(text));
  }
}

async function clickSends({ element, point, window }: Change, around: Surroundings): Promise<boolean> {
  const isSend = async (view: View, node: UiNode, label: string): Promise<boolean> => {
    if (!label) await view.fill([node], ["description"]);
    return isSendControl(node.role, label || view.nameOf(node) || (node.description ?? ""));
  };
  if (element && await isSend(element.view, element.node, element.label)) return true;
  if (element && isInteractive(element.node)) return false;
  // A click on an icon or a container goes to the control round it or under the pointer.
  const view = await around.view();
  if (!element && !window?.bounds) return sendButtons(view).length > 0;
  const own = element && view.byKey(element.node.handle.key);
  const hit = point ? await nodeAt(view, point) : own && view.ancestorsOf(own).find(isInteractive);
  return hit !== undefined && await isSend(view, hit, view.nameOf(hit));
}

async function sends(call: Call, change: Change, around: Surroundings): Promise<boolean> {
  const { effect, window, element, route } = change;
  if (!effect || !window) return false;
  if (!window.accessible) {
    return effect.kind === "keys" && effect.combo.key === "return" && CHAT_APPS.test(window.appName.toLowerCase());
  }
  if (effect.kind === "click") return await clickSends(change, around);
  // Sent as a key, a tab moves the focus, and a space after it presses whatever button it reached.
  if (effect.kind === "text") {
    // With no element, a button may have the focus already.
    const presses = element ? /\t.*[ \n]/s : /[ \n]/;
    return route !== "accessibility" && presses.test(effect.text) && sendButtons(await around.view()).length > 0;
  }
  const combo = effect.kind === "keys" && withModifiers(effect.combo, call.engine.service(Holds).modifiers);
  if (!combo || !mightSend(combo)) return false;
  const view = await around.view();
  const fields = view.nodes.filter(isField);
  await Promise.all([view.fill(fields, ["value", "hint"]), view.fill(sendButtons(view), ["shortcut"])]);
  const focused = (element && view.byKey(element.node.handle.key)) ??
    view.nodes.findLast(({ states }) => states.has("focused"));
  return keysSend(view, focused, combo);
}

function summaryOf(call: Call, caller: string, { effect, element, window, point }: Change, isSend: boolean): string {
  const label = element && labelForRecord(element);
  const target = element
    ? `${element.node.role}${label ? ` ${quote(label)}` : ""}`
    : point && `the point ${point.x},${point.y}`;
  const what = effect?.kind === "keys"
    ? `press ${keysForRecord(effect.combo)}`
    : effect?.kind === "text"
    ? `enter ${[...effect.text].length} characters`
    : call.command.name;
  const how = [what, target && `${effect?.kind === "click" ? "on" : "in"} ${target}`].filter(Boolean).join(" ");
  return `${baseName(caller)} wants to ${isSend ? `send a message (${how})` : how}${
    window ? ` in ${quote(window.appName)}` : ""
  }`;
}

/** Undefined when the change may go ahead unasked. */
export async function questionAbout(
  call: Call,
  change: Change,
  policy: Policy,
  caller: () => string,
): Promise<Question | undefined> {
  const { effect, element, window, point } = change;
  if (!effect || effect.kind === "motion") return undefined;
  const around = new Surroundings(call, change);
  const isSend = policy.ask_before_send && await sends(call, change, around);
  if (!isSend && !policy.ask_before_input) return undefined;
  const drafts = isSend && window!.accessible ? await around.drafts() : [];
  const isSecret = call.withholdValues || element?.node.states.has("secure");
  const typed = effect.kind === "text" && !isSecret
    ? [effect.text]
    : effect.kind === "keys"
    ? [formatCombo(effect.combo)]
    : [];
  const { value, from, to, from_xy: fromPoint, to_xy: toPoint, button, count } = call.args;
  return {
    reason: isSend ? "send" : "input",
    caller: caller(),
    summary: summaryOf(call, caller(), change, isSend),
    subject: [
      caller(),
      call.agentKey,
      call.command.name,
      window?.id,
      window?.processInstance,
      element?.node.handle.key ?? point,
    ],
    // The title often names the chat, so a message is not approved for one person and sent to another.
    content: [
      effect,
      element && description(element.identity),
      isSend && window!.title,
      drafts,
      value,
      from,
      to,
      fromPoint,
      toPoint,
      button,
      count,
    ],
    preview: (isSend ? drafts : typed).join("\n").slice(0, MAX_PREVIEW_CHARS),
  };
}
