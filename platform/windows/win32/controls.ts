/** A window or control as Win32 describes it, for where UI Automation has nothing to say. */
import type { Deadline } from "../../deadline.ts";
import { elementGone, ignoring } from "../../errors.ts";
import { MAX_VALUE_CHARS, type UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import type { ActionName, Role, State, Trait } from "../../roles.ts";
import { asName, asValue, those, type WholeText, withNewlines } from "../../shared/nodes.ts";
import type { Intent } from "../../tree.ts";
import * as win from "../bindings/constants.ts";
import { user32 } from "../bindings/libraries.ts";
import type { Element, Facts, Reading } from "../element.ts";
import {
  childrenOf,
  classOf,
  focusOf,
  hasStyle,
  type Hwnd,
  isEnabled,
  outerBounds,
  parentOf,
  rootOf,
  styleOf,
  titleOf,
} from "../hwnd.ts";
import { send, textOf } from "../messages.ts";
import { focusControl } from "../windows.ts";
import { planControl } from "./actions.ts";
import { type ControlKind, controlKind } from "./control_kinds.ts";
import { editText } from "./edit.ts";
import { withoutMnemonic } from "./labels.ts";
import { List } from "./lists.ts";
import { describeByMsaa } from "./msaa.ts";

interface Description {
  role: Role;
  name: string;
  value?: string;
  states?: { [Flag in State | Trait]?: unknown };
  actions?: ActionName[];
}

/** By Windows' convention, a field's label is the static control just before it in tab order. */
function labelBefore(hwnd: Hwnd): string {
  const parent = parentOf(hwnd);
  // An editable combo box is a field inside one or two wrappers.
  if (/^ComboBox/i.test(classOf(parent))) return labelBefore(parent);
  const previous = user32().GetWindow(hwnd, win.GW_HWNDPREV);
  return previous !== 0n && controlKind(previous) === "static" ? withoutMnemonic(titleOf(previous)) : "";
}

async function editValue(hwnd: Hwnd, deadline: Deadline): Promise<string> {
  return asValue(withNewlines(await textOf(hwnd, MAX_VALUE_CHARS * 2, deadline)));
}

async function describe(hwnd: Hwnd, kind: ControlKind | undefined, deadline: Deadline): Promise<Description> {
  const ask = (message: number): Promise<number> => send(hwnd, message, 0, 0, deadline);
  const caption = (): string => withoutMnemonic(titleOf(hwnd));
  switch (kind) {
    case "button":
      return { role: "button", name: caption(), actions: ["Click"] };
    case "checkbox":
    case "radio": {
      const check = await ask(win.BM_GETCHECK);
      const states = {
        checkable: true,
        checked: check === win.BST_CHECKED,
        indeterminate: check === win.BST_INDETERMINATE,
      };
      if (kind === "radio") return { role: "radiobutton", name: caption(), states, actions: ["Click", "Check"] };
      return { role: "checkbox", name: caption(), states, actions: ["Click", "Toggle", "Check", "Uncheck"] };
    }
    case "groupbox":
      return { role: "group", name: caption() };
    case "static": {
      const type = styleOf(hwnd) & win.SS_TYPEMASK;
      if (type === win.SS_ICON || type === win.SS_BITMAP) return { role: "image", name: "" };
      return { role: "statictext", name: asName(hasStyle(hwnd, win.SS_NOPREFIX) ? titleOf(hwnd) : caption()) };
    }
    case "edit": {
      const [secure, readonly, multiline] = [win.ES_PASSWORD, win.ES_READONLY, win.ES_MULTILINE].map((style) =>
        hasStyle(hwnd, style)
      );
      return {
        role: "textfield",
        name: labelBefore(hwnd),
        value: secure ? undefined : await editValue(hwnd, deadline),
        states: { secure, readonly, multiline, editable: !readonly, text: multiline && !secure },
        actions: readonly ? [] : ["SetValue", "TypeText"],
      };
    }
    case "combobox":
    case "listbox": {
      const list = new List(hwnd, kind);
      const typed = kind === "combobox" ? await editValue(hwnd, deadline) : "";
      const value = typed || await list.textAt(await list.current(deadline), deadline);
      return {
        role: kind,
        name: labelBefore(hwnd),
        value,
        states: { multiselectable: list.isMultiple },
        actions: ["Select"],
      };
    }
    case "trackbar":
      return {
        role: "slider",
        name: labelBefore(hwnd),
        value: String(await ask(win.TBM_GETPOS)),
        actions: ["SetValue"],
      };
    case "progress":
      return { role: "progressbar", name: labelBefore(hwnd), value: String(await ask(win.PBM_GETPOS)) };
    case undefined: {
      if (!hasStyle(hwnd, win.WS_CHILD)) return { role: "window", name: titleOf(hwnd) };
      // Never the caption: in an unknown control it may be what was typed, a password included.
      const described = await describeByMsaa(hwnd);
      const role = described?.role ?? "group";
      return { role, name: asName(described?.name ?? ""), actions: role === "button" ? ["Click"] : [] };
    }
  }
}

export class Control implements Element {
  readonly key: string;

  constructor(readonly hwnd: Hwnd) {
    this.key = `hwnd:${hwnd}`;
  }

  async read(reading: Reading): Promise<UiNode> {
    const { hwnd } = this;
    if (!user32().IsWindow(hwnd)) throw elementGone("its window was destroyed");
    const kind = controlKind(hwnd);
    const node = reading.node(this, await this.#facts(kind, reading.deadline));
    if (reading.extent === "node") return node;
    if (kind === "listbox" || kind === "combobox") await new List(hwnd, kind).readEntries(node, reading);
    await readChildControls(node, hwnd, reading);
    return node;
  }

  plan(node: UiNode, intent: Intent, deadline: Deadline): Promise<Plan | undefined> {
    if (intent.kind !== "focus") return planControl(this.hwnd, node, intent, deadline);
    return Promise.resolve({
      label: "win32.SetFocus",
      takesFocus: user32().GetForegroundWindow() !== rootOf(this.hwnd),
      deliver: (deadline) => focusControl(this.hwnd, deadline),
    });
  }

  async text(deadline: Deadline): Promise<WholeText | undefined> {
    return controlKind(this.hwnd) === "edit" ? await editText(this.hwnd, deadline) : undefined;
  }

  async #facts(kind: ControlKind | undefined, deadline: Deadline): Promise<Facts> {
    const { hwnd } = this;
    const { states, actions = [], ...described } = await describe(hwnd, kind, deadline);
    const id = hasStyle(hwnd, win.WS_CHILD) ? user32().GetDlgCtrlID(hwnd) : 0;
    const common = {
      focused: focusOf(hwnd) === hwnd,
      disabled: !isEnabled(hwnd),
      hidden: !user32().IsWindowVisible(hwnd),
    };
    const more = those<ActionName>({
      SetFocus: actions.length > 0,
      Scroll: hasStyle(hwnd, win.WS_VSCROLL | win.WS_HSCROLL),
    });
    return {
      ...described,
      states: new Set(those<State | Trait>({ ...states, ...common })),
      actions: [...actions, ...more],
      bounds: outerBounds(hwnd),
      nativeId: id > 0 && id < 0xffff ? { kind: "automation_id", value: String(id) } : undefined,
    };
  }
}

export async function readChildControls(parent: UiNode, hwnd: Hwnd, reading: Reading): Promise<void> {
  for (const child of childrenOf(hwnd)) {
    if (reading.extent === "visible" && !user32().IsWindowVisible(child)) continue;
    if (!reading.hasRoom(parent)) return;
    const node = await new Control(child).read(reading).catch((thrown) => {
      return reading.hasRoom(parent) ? ignoring("STALE_REF")(thrown) : undefined;
    });
    if (node) parent.children.push(node);
  }
}
