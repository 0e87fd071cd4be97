import type { Deadline } from "../deadline.ts";
import { DesktopError, invalidArgs } from "../errors.ts";
import type { Direction } from "../input.ts";
import type { UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import { findOption, noSuchOption } from "../shared/options.ts";
import type { Intent } from "../tree.ts";
import type { WindowInfo } from "../windows.ts";
import { type Click, plainClick, planClick } from "./click.ts";
import { notDelivered, untilDialog } from "./failures.ts";
import type { Control } from "./injected/types.ts";
import { NOTCH_PIXELS } from "./input.ts";
import { keyEvents, sendKeys, textEvents } from "./keys.ts";
import { elementOf } from "./tab.ts";
import type { Owner } from "./world.ts";

const CLICK_COUNTS = { click: 1, "double-click": 2, "triple-click": 3 } as const;
const SCROLL_SIGNS: Record<Direction, [number, number]> = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

export async function planIntent(
  window: WindowInfo,
  node: UiNode,
  intent: Intent,
  deadline: Deadline,
): Promise<Plan | undefined> {
  const [element, click] = [elementOf(node), plainClick(window)];
  const { world, id } = element;
  const control = await world.call(deadline, "control", id);
  switch (intent.kind) {
    case "click":
    case "double-click":
    case "triple-click": {
      if (control === "file" && !click.tab.inFront) {
        throw new DesktopError("ACTION_NOT_SUPPORTED", "A tab that is not in front cannot show a file chooser", {
          suggestion: "agent-desktop browser upload TARGET FILE",
        });
      }
      // These open a list, picker or file chooser of the browser's own, which grabs the keyboard.
      const opensPopup = control === "file" || node.role === "colorwell" ||
        (control === "select" && node.role === "combobox");
      const plan = await planClick(element, { ...click, count: CLICK_COUNTS[intent.kind] }, deadline);
      return opensPopup ? { ...plan, takesFocus: true } : plan;
    }
    case "right-click":
      return await planClick(element, { ...click, button: "right" }, deadline);
    case "toggle":
      return node.states.has("checkable") ? await planClick(element, click, deadline) : undefined;
    case "expand":
    case "collapse":
      return node.states.has("expandable") ? await planClick(element, click, deadline) : undefined;
    case "focus":
      return scriptPlan("focus", (within) => needFocus(world.call(within, "focus", id)));
    case "scroll-to":
      return scriptPlan("scrollIntoView", (within) => world.call(within, "reveal", id));
    case "scroll": {
      const [left, top] = SCROLL_SIGNS[intent.direction].map((sign) => sign * intent.amount * NOTCH_PIXELS);
      return scriptPlan("scrollBy", (within) => world.call(within, "scroll", id, left!, top!));
    }
    case "select-text":
      return scriptPlan("setSelection", (within) => needFocus(world.call(within, "selectText", id, intent)));
    case "type":
      return node.states.has("editable") ? textPlan(element, control, intent.text, "focus") : undefined;
    case "set-value":
      if (node.states.has("editable")) return textPlan(element, control, intent.value, "selectText");
      if (control !== "formatted") return undefined;
      if (!await world.call(deadline, "accepts", id, intent.value)) {
        throw invalidArgs(`The ${node.role} does not take the value ${JSON.stringify(intent.value)}`);
      }
      return scriptPlan("setValue", (within) => world.call(within, "assign", id, intent.value));
    case "select":
      return await selectPlan(click, node, control, intent.option, deadline);
    case "press":
      return undefined;
  }
}

function scriptPlan(name: string, run: (deadline: Deadline) => Promise<unknown>): Plan {
  return { label: `devtools.${name}`, deliver: (deadline) => untilDialog(run(deadline)) };
}

async function needFocus(took: Promise<boolean>): Promise<void> {
  if (!await took) notDelivered(new DesktopError("ACTION_FAILED", "The element did not take the focus"));
}

function textPlan({ world, id }: Owner, control: Control, text: string, prepare: "focus" | "selectText"): Plan {
  if (control === "line" && /[\r\n]/.test(text)) {
    throw invalidArgs("This field holds one line, and the text has several");
  }
  return {
    label: "devtools.insertText",
    async deliver(deadline) {
      await needFocus(world.call(deadline, prepare, id)).catch(notDelivered);
      const { page, sessionId } = world;
      if (text === "" && prepare === "selectText") {
        await sendKeys(page, keyEvents({ modifiers: [], key: "forwarddelete" }), deadline, sessionId);
      } else if (text.length === 1 && text >= " ") {
        // Paced typing comes a character at a time, for pages that listen to keys.
        await sendKeys(page, textEvents(text), deadline, sessionId);
      } else await untilDialog(world.send("Input.insertText", { text }, deadline));
    },
  };
}

async function selectPlan(
  click: Click,
  node: UiNode,
  control: Control,
  wanted: string,
  deadline: Deadline,
): Promise<Plan | undefined> {
  const element = elementOf(node);
  const { world, id } = element;
  let options: { id: number; name: string }[] = [];
  const find = async (within: Deadline): Promise<number | undefined> =>
    findOption(options = await world.call(within, "options", id), wanted)?.id;

  const option = await find(deadline);
  if (option !== undefined) {
    if (control !== "select") return await planClick({ world, id: option }, click, deadline);
    return scriptPlan("selectOption", (within) => world.call(within, "choose", option));
  }
  if (control === "select" || options.length > 0) throw noSuchOption(options, wanted);
  if (node.role !== "combobox") return undefined;
  // A page's own combo box has no options until it is opened. Its list is page content and grabs no keyboard.
  const opening = await planClick(element, click, deadline);
  return {
    label: opening.label,
    async deliver(within) {
      if (!node.states.has("expanded")) await opening.deliver(within);
      for (const patience = within.within(1500); !patience.expired; await patience.sleep(30)) {
        const shown = await find(within);
        if (shown === undefined) continue;
        return await (await planClick({ world, id: shown }, click, within)).deliver(within).catch((thrown) => {
          throw DesktopError.from(thrown).with({ delivery: "delivery_uncertain" });
        });
      }
      throw noSuchOption(options, wanted).with({ delivery: "delivered_unverified" });
    },
  };
}
