/** How roles and text are compared, wherever an agent names them. */
import { invalidArgs } from "../../platform/errors.ts";
import type { UiNode } from "../../platform/node.ts";
import { INTERACTIVE_ROLES, OTHER_ROLES, type Role, type State, STATES } from "../../platform/roles.ts";

const ALIASES: Record<string, Role> = {
  textarea: "textfield",
  textbox: "textfield",
  searchbox: "textfield",
  searchfield: "textfield",
  gridcell: "cell",
  img: "image",
  radio: "radiobutton",
  spinbutton: "incrementor",
  togglebutton: "button",
  tree: "outline",
  progressindicator: "progressbar",
  text: "statictext",
};

const ROLES_BY_WORD = new Map<string, Role>([
  ...[...INTERACTIVE_ROLES, ...OTHER_ROLES].map((role) => [role, role] as const),
  ...Object.entries(ALIASES),
]);

const INTERACTIVE: ReadonlySet<Role> = new Set(INTERACTIVE_ROLES);
const STATE_ORDER = new Map<string, number>(STATES.map((state, index) => [state, index]));
const STATE_BITS = new Map<string, number>(STATES.map((state, index) => [state, 2 ** index]));
const PASSIVE_ACTIONS = ["SetFocus", "RightClick", "ScrollTo"];

export function parseRole(word: string): Role {
  const role = ROLES_BY_WORD.get(word.trim().toLowerCase());
  if (role) return role;
  throw invalidArgs(`Unknown role ${JSON.stringify(word)}`, {
    suggestion: `Use a role such as ${INTERACTIVE_ROLES.join(", ")}, text or row`,
  });
}

export function isInteractive({ role }: UiNode): boolean {
  return INTERACTIVE.has(role);
}

export function hasPrimaryAction({ actions }: UiNode): boolean {
  return actions?.some((action) => !PASSIVE_ACTIONS.includes(action)) ?? false;
}

/** Needs `actions` filled, unless the role is interactive. */
export function deservesRef(node: UiNode): boolean {
  return isInteractive(node) || hasPrimaryAction(node);
}

export function isItem(node: UiNode): boolean {
  return node.role === "row" || node.states.has("item");
}

export function isShown({ states }: UiNode): boolean {
  return !states.has("hidden") && !states.has("offscreen");
}

export function statesOf({ states }: UiNode): State[] {
  const shown: State[] = [];
  for (const state of states) if (STATE_ORDER.has(state)) shown.push(state as State);
  return shown.sort((a, b) => STATE_ORDER.get(a)! - STATE_ORDER.get(b)!);
}

/** Equal for two nodes whose `statesOf` are, but for `ignored`. */
export function stateBits({ states }: UiNode, ignored: State): number {
  let bits = 0;
  for (const state of states) if (state !== ignored) bits += STATE_BITS.get(state) ?? 0;
  return bits;
}

export function normalize(text: string): string {
  return text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** A name without the trailing mark that says "opens a dialog" or "a field follows". */
export function bareName(text: string): string {
  return normalize(text).replace(/ ?(…|\.\.\.|:|：)$/, "");
}

/** Whether the node's own name, value or description holds this normalized text. */
export function mentions(node: UiNode, text: string): boolean {
  return [node.name, node.value, node.description].some((field) => field && normalize(field).includes(text));
}
