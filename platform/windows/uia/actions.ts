/** Changes through control patterns. */
import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Direction } from "../../input.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import { noSuchOption, pickOption } from "../../shared/options.ts";
import { poll } from "../../shared/poll.ts";
import type { Intent } from "../../tree.ts";
import { bstr } from "../bindings/com.ts";
import * as win from "../bindings/constants.ts";
import { user32 } from "../bindings/libraries.ts";
import { wide } from "../bindings/memory.ts";
import { numberWithin } from "../element.ts";
import { type Hwnd, rootOf } from "../hwnd.ts";
import { quirksOf } from "../quirks.ts";
import { LINES_PER_NOTCH } from "../win32/actions.ts";
import { cachedProperties, type Client, type NativeElement, type Properties } from "./client.ts";
import { isGone } from "./errors.ts";
import { isExpandable, isSecure, legacyState, textProperty } from "./facts.ts";
import { untilTaken } from "./modal.ts";
import { type Pattern, type PatternName, patternOf } from "./patterns.ts";
import { selectText, wholeText } from "./text.ts";

export interface Target {
  client: Client;
  native: NativeElement;
  /** The window that it is in. */
  window: Hwnd;
}

const POPUP_ROLES = new Set(["combobox", "menuitem", "menubutton"]);
const RANGE_UNKNOWN = Number.MAX_VALUE;

async function withPattern<Name extends PatternName>(
  native: NativeElement,
  name: Name,
  use: (pattern: Pattern<Name>) => Promise<void>,
): Promise<void> {
  using pattern = await patternOf(native, name);
  if (!pattern) {
    throw new DesktopError("ACTION_NOT_SUPPORTED", `The element no longer has the ${name} pattern`, {
      delivery: "not_delivered",
    });
  }
  await use(pattern);
}

function by<Name extends PatternName>(
  { native, window }: Target,
  name: Name,
  method: string,
  use: (pattern: Pattern<Name>) => Promise<void>,
): Plan {
  const excused = quirksOf(window).actionsReportGone;
  const act = (pattern: Pattern<Name>): Promise<void> =>
    use(pattern).catch((thrown) => excused && isGone(thrown) ? undefined : Promise.reject(thrown));
  return {
    label: `uia.${name}.${method}`,
    deliver: (deadline) => untilTaken(withPattern(native, name, act), window, deadline),
  };
}

function planSelectItem(target: Target, get: Properties): Plan | undefined {
  if (get("SelectionItemIsSelected") !== undefined) {
    return by(target, "SelectionItem", "Select", (item) => item.call("Select"));
  }
  if (!legacyState(get, win.STATE_SYSTEM_SELECTABLE)) return undefined;
  return by(target, "LegacyIAccessible", "Select", (item) => item.call("Select", win.SELFLAG_TAKESELECTION));
}

function planExpansion(target: Target, get: Properties, role: string, method: "Expand" | "Collapse"): Plan | undefined {
  if (!isExpandable(get)) return undefined;
  const plan = by(target, "ExpandCollapse", method, (pattern) => pattern.call(method));
  return { ...plan, takesFocus: method === "Expand" && POPUP_ROLES.has(role) };
}

function planClick(target: Target, get: Properties, node: UiNode): Plan | undefined {
  if (get("ToggleToggleState") !== undefined && node.role !== "option") return planToggle(target);
  // In a list, Invoke is the double click: it opens the item.
  if (get("SelectionItemIsSelected") !== undefined && node.role !== "menuitem") return planSelectItem(target, get);
  if (get("IsInvokePatternAvailable")) {
    return { ...planInvoke(target), takesFocus: node.role === "menuitem" && node.states.has("haspopup") };
  }
  return planExpansion(target, get, node.role, node.states.has("expanded") ? "Collapse" : "Expand") ??
    planSelectItem(target, get) ?? planDefaultAction(target, get);
}

function planToggle(target: Target): Plan {
  return by(target, "Toggle", "Toggle", (pattern) => pattern.call("Toggle"));
}

function planInvoke(target: Target): Plan {
  return by(target, "Invoke", "Invoke", (pattern) => pattern.call("Invoke"));
}

function planDefaultAction(target: Target, get: Properties): Plan | undefined {
  if (!textProperty(get, "LegacyIAccessibleDefaultAction")) return undefined;
  return by(target, "LegacyIAccessible", "DoDefaultAction", (pattern) => pattern.call("DoDefaultAction"));
}

async function setText(pattern: Pattern<"Value">, text: string): Promise<void> {
  using value = bstr(text);
  await pattern.call("SetValue", value.address);
}

function planSetValue(target: Target, get: Properties, node: UiNode, value: string): Plan | undefined {
  if (get("RangeValueIsReadOnly") === false) {
    const [minimum, maximum] = [
      Number(get("RangeValueMinimum") ?? -RANGE_UNKNOWN),
      Number(get("RangeValueMaximum") ?? RANGE_UNKNOWN),
    ];
    // A field with no limits reports 0 for both.
    const number = minimum < maximum
      ? numberWithin(value, minimum, maximum)
      : numberWithin(value, -RANGE_UNKNOWN, RANGE_UNKNOWN);
    return by(target, "RangeValue", "SetValue", (pattern) => pattern.call("SetValue", number));
  }
  if (get("ValueIsReadOnly") === false) return by(target, "Value", "SetValue", (pattern) => setText(pattern, value));
  if (
    get("ValueIsReadOnly") !== undefined || !node.states.has("editable") || get("LegacyIAccessibleRole") === undefined
  ) return undefined;
  return by(target, "LegacyIAccessible", "SetValue", (pattern) => pattern.call("SetValue", wide(value)));
}

/** UI Automation cannot insert, so the whole value is set again. That is safe only for one line of plain text. */
async function planType(target: Target, get: Properties, text: string): Promise<Plan | undefined> {
  if (get("ValueIsReadOnly") !== false || isSecure(get)) return undefined;
  const present = get("ValueValue");
  if (typeof present !== "string") return undefined;
  if (present !== "" && (get("ControlType") === win.UIA_DocumentControlTypeId || /[\r\n\ufffc]/.test(present))) {
    return undefined;
  }
  const characters = [...present];
  const shown = await wholeText(target.native);
  const { start, end } = shown?.text === present && shown.selection ||
    { start: characters.length, end: characters.length };
  const caret = start + [...text].length;
  return by(target, "Value", "SetValue", async (pattern) => {
    await setText(pattern, [...characters.slice(0, start), text, ...characters.slice(end)].join(""));
    // The text is in. A caret that cannot be placed does not undo that.
    if (shown) await withPattern(target.native, "Text", (pattern) => selectText(pattern, caret, caret)).catch(() => {});
  });
}

/** Calls `use` with the plan that picks the option, while the option is held. Undefined when none is listed. */
async function withOption<T>(
  target: Target,
  wanted: string,
  use: (plan: Plan) => T | Promise<T>,
): Promise<T | undefined> {
  const found = [...await target.client.below(target.native, win.TreeScope_Descendants)];
  try {
    const options = found.flatMap((native) => {
      const get = cachedProperties(native);
      const plan = planSelectItem({ ...target, native }, get);
      return plan ? [{ name: textProperty(get, "Name") ?? "", plan }] : [];
    });
    return options.length === 0 ? undefined : await use(pickOption(options, wanted).plan);
  } finally {
    for (const element of found) element[Symbol.dispose]();
  }
}

async function planSelect(target: Target, get: Properties, wanted: string): Promise<Plan | undefined> {
  const choose = (deadline: Deadline): Promise<true | undefined> =>
    withOption(target, wanted, (plan) => plan.deliver(deadline).then(() => true as const));
  const label = await withOption(target, wanted, (plan) => plan.label);
  if (label) {
    return {
      label,
      async deliver(deadline): Promise<void> {
        if (!await choose(deadline)) throw noSuchOption([], wanted);
      },
    };
  }
  if (!isExpandable(get)) return undefined;
  // XAML and WPF make a combo box's items only while it is open.
  return {
    label: "uia.ExpandCollapse+SelectionItem",
    takesFocus: true,
    deliver: (deadline) =>
      withPattern(target.native, "ExpandCollapse", async (popup) => {
        await popup.call("Expand");
        try {
          if (!await poll(deadline, () => choose(deadline))) throw deadline.error("waiting for the list to open");
        } finally {
          await popup.call("Collapse").catch(() => {});
        }
      }),
  };
}

function planScroll(target: Target, get: Properties, direction: Direction, notches: number): Plan | undefined {
  const vertical = direction === "up" || direction === "down";
  if (!get(vertical ? "ScrollVerticallyScrollable" : "ScrollHorizontallyScrollable")) return undefined;
  const step = direction === "up" || direction === "left"
    ? win.ScrollAmount_SmallDecrement
    : win.ScrollAmount_SmallIncrement;
  const amounts = vertical ? [win.ScrollAmount_NoAmount, step] : [step, win.ScrollAmount_NoAmount];
  return by(target, "Scroll", "Scroll", async (pattern) => {
    for (let line = 0; line < notches * LINES_PER_NOTCH; line++) await pattern.call("Scroll", ...amounts);
  });
}

export async function planByPattern(
  target: Target,
  get: Properties,
  node: UiNode,
  intent: Intent,
): Promise<Plan | undefined> {
  switch (intent.kind) {
    case "click":
      return planClick(target, get, node);
    case "double-click":
      return node.states.has("item") && get("IsInvokePatternAvailable") ? planInvoke(target) : undefined;
    case "toggle":
      if (get("ToggleToggleState") !== undefined) return planToggle(target);
      return node.states.has("checkable") ? planClick(target, get, node) : undefined;
    case "expand":
    case "collapse":
      return planExpansion(target, get, node.role, intent.kind === "expand" ? "Expand" : "Collapse");
    case "set-value":
      return planSetValue(target, get, node, intent.value);
    case "type":
      return await planType(target, get, intent.text);
    case "select":
      return await planSelect(target, get, intent.option);
    case "select-text":
      return get("IsTextPatternAvailable")
        ? by(target, "Text", "Select", (pattern) => selectText(pattern, intent.start, intent.end))
        : undefined;
    case "scroll":
      return planScroll(target, get, intent.direction, intent.amount);
    case "scroll-to":
      return get("IsScrollItemPatternAvailable")
        ? by(target, "ScrollItem", "ScrollIntoView", (pattern) => pattern.call("ScrollIntoView"))
        : undefined;
    case "focus":
      if (!get("IsKeyboardFocusable")) return undefined;
      return {
        label: "uia.SetFocus",
        takesFocus: user32().GetForegroundWindow() !== rootOf(target.window),
        deliver: () => target.native.call("SetFocus"),
      };
    default:
      return undefined;
  }
}
