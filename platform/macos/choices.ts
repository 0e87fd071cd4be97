import { DesktopError, ignoring } from "../errors.ts";
import type { Plan } from "../plan.ts";
import { findOption, noSuchOption, pickOption } from "../shared/options.ts";
import { poll } from "../shared/poll.ts";
import type { Session } from "./ax/session.ts";
import type { Attributes, Element } from "./ax/values.ts";
import { lineage, search } from "./reader.ts";
import type { Target } from "./target.ts";

const POPUP_OPEN_MS = 1500;
const LABEL_ATTRIBUTES = ["AXRole", "AXTitle", "AXValue", "AXDescription"];

interface Choice {
  element: Element;
  name: string;
}

function textOf(attributes: Attributes): string {
  const role = attributes.string("AXRole") ?? "";
  if (role === "AXStaticText" || role === "AXTextField") return attributes.string("AXValue") ?? "";
  if (role !== "AXMenuItem" && role !== "AXRadioButton") return "";
  return attributes.string("AXTitle") || attributes.string("AXValue") || attributes.string("AXDescription") || "";
}

/** A closed pop-up may show its present choice as a child, which is not a list to choose from. */
async function choicesOf(session: Session, element: Element, popup: boolean): Promise<Choice[]> {
  const isList = (child: Attributes): boolean => ["AXMenu", "AXList"].includes(child.string("AXRole") ?? "");
  const list = popup ? (await search(session, element, ["AXRole"], isList))[0]?.element : element;
  const found = list ? await search(session, list, LABEL_ATTRIBUTES, (child) => textOf(child) !== "") : [];
  return found.map(({ element, attributes }) => ({ element, name: textOf(attributes) }));
}

/** Presses the choice, or selects the row or entry that its text is in. */
async function choose(session: Session, { element }: Choice): Promise<void> {
  const chain = await lineage(session, element);
  if (["AXMenuItem", "AXRadioButton"].includes(chain[0]!.role)) return await session.perform(element, "AXPress");
  const entry = chain.find(({ role }, index) => role === "AXRow" || chain[index + 1]?.role === "AXList");
  await session.set(entry?.element ?? element, "AXSelected", true);
}

export async function planChoice(target: Target, option: string): Promise<Plan | undefined> {
  const popup = target.node.role === "combobox" || target.node.role === "menubutton";
  const listed = await choicesOf(target.session, target.element, popup);
  if (listed.length > 0) {
    pickOption(listed, option);
    return target.plan("ax.Choose", async (session, element) => {
      await choose(session, pickOption(await choicesOf(session, element, popup), option));
    });
  }
  // AppKit gives a pop-up button's menu to accessibility only while it is open, and an open menu has the keyboard.
  const offered = await target.session.actions(target.element);
  const opener = ["AXPress", "AXShowMenu"].find((action) => offered.includes(action));
  if (!popup || !opener) return undefined;
  return target.plan("ax.Open and choose", async (session, element) => {
    await session.perform(element, opener);
    const choices = await poll(session.deadline.within(POPUP_OPEN_MS), async () => {
      const shown = await choicesOf(session, element, true);
      return shown.length > 0 ? shown : undefined;
    });
    if (!choices) throw new DesktopError("ACTION_FAILED", "The pop-up did not show its options");
    const choice = findOption(choices, option);
    if (choice) await choose(session, choice);
    // A menu closes itself on a choice. A combo box's list does not.
    const [menu] = choice ? [] : await search(session, element, ["AXRole"], (it) => it.string("AXRole") === "AXMenu");
    if (menu) await session.perform(menu.element, "AXCancel");
    else if (target.node.states.has("editable")) {
      await session.set(element, "AXExpanded", false).catch(ignoring("ACTION_FAILED"));
    }
    if (!choice) throw noSuchOption(choices, option);
  }, true);
}
