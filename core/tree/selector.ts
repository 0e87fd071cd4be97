/** `row:Alice >> button:Delete`. Pure. */
import { invalidArgs } from "../../platform/errors.ts";
import { flatten, type UiNode } from "../../platform/node.ts";
import type { Role } from "../../platform/roles.ts";
import { bareName, isInteractive, isItem, normalize, parseRole } from "./query.ts";
import type { Tree } from "./tree.ts";

const MAX_SELECTOR_CHARS = 2000;

/** `parts` are the pieces of text between wildcards. With none, any name matches. */
export type Step = { role?: Role; parts?: string[] } | { nth: number };

export interface Selector {
  source: string;
  steps: Step[];
}

/** Quoted text runs to its closing quote, so it may hold ` >> `. */
const STEP = /\s*(?:([^:>]*):\s*("(?:[^"\\]|\\.)*"|'[^']*')\s*|(.*?))(?:\s*(?<=\s)>>(?=\s|$)|$)/sy;

function unquote(text: string): string {
  if (text.startsWith("'")) return text.slice(1, -1);
  try {
    return JSON.parse(text);
  } catch {
    return text.slice(1, -1);
  }
}

function parseStep([, quotedRole, quoted, plain = ""]: RegExpExecArray): Step | undefined {
  const roleOf = (word: string): Role | undefined => ["", "*"].includes(word.trim()) ? undefined : parseRole(word);
  if (quoted !== undefined) return { role: roleOf(quotedRole!), parts: [unquote(quoted)] };
  const nth = /^nth=(-?\d+)$/.exec(plain.trim());
  if (nth) return { nth: Number(nth[1]) };
  const colon = plain.includes(":") ? plain.indexOf(":") : plain.length;
  const [word, text] = [plain.slice(0, colon), plain.slice(colon + 1).trim()];
  return word.trim() || text ? { role: roleOf(word), parts: text ? text.split("*") : undefined } : undefined;
}

export function parseSelector(source: string): Selector {
  const refuse = (reason: string): Error =>
    invalidArgs(`The selector ${JSON.stringify(source.slice(0, 100))} ${reason}`, {
      suggestion: "Write role:text, such as button:Save or 'row:Alice >> button:Delete'",
    });
  if (source.length > MAX_SELECTOR_CHARS) throw refuse(`is longer than ${MAX_SELECTOR_CHARS} characters`);
  const steps: Step[] = [];
  STEP.lastIndex = 0;
  for (let more = true; more;) {
    const match = STEP.exec(source)!;
    const step = parseStep(match);
    if (!step) throw refuse("has an empty step");
    steps.push(step);
    more = /\s>>$/.test(match[0]);
  }
  if ("nth" in steps[0]!) throw refuse("starts with nth=, which picks among the matches of the step before it");
  return { source, steps };
}

/** Whether the parts occur in order; with `whole`, from the text's very start to its end. */
export function matchesParts(text: string, parts: readonly string[], whole: boolean): boolean {
  if (whole && parts.length === 1) return text === parts[0];
  if (whole && !text.startsWith(parts[0]!)) return false;
  let position = 0;
  for (const part of whole ? parts.slice(0, -1) : parts) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return !whole || (text.endsWith(parts.at(-1)!) && text.length - parts.at(-1)!.length >= position);
}

function hasRole(node: UiNode, role: Role | undefined): boolean {
  return role === undefined || node.role === role || (role === "row" && isItem(node) && node.role !== "cell") ||
    (role === "statictext" && node.role === "paragraph");
}

/** Lower-cased like names, but the spaces beside a wildcard count. */
function normalizeParts(parts: readonly string[], whole: boolean): string[] {
  return (whole ? bareName : normalize)(parts.join("\0")).split("\0");
}

/** The displayed nodes that the selector names, in tree order. Earlier steps also look at values, if those are filled. */
export function select(tree: Tree, { steps }: Selector): UiNode[] {
  const last = steps.findLastIndex((step) => !("nth" in step));
  let matches: UiNode[] | undefined;
  steps.forEach((step, index) => {
    if ("nth" in step) {
      const picked = matches!.at(step.nth);
      matches = picked ? [picked] : [];
      return;
    }
    const inside = matches && new Set(matches.flatMap((match) => flatten(match).slice(1)));
    const candidates = tree.nodes.filter((node) =>
      (!inside || inside.has(node)) && !node.states.has("hidden") && hasRole(node, step.role)
    );
    if (!step.parts) matches = candidates;
    else if (index === last) matches = byName(tree, candidates, normalizeParts(step.parts, true));
    else matches = byContent(tree, candidates, normalizeParts(step.parts, false));
  });
  return matches!;
}

function byName(tree: Tree, candidates: UiNode[], parts: string[]): UiNode[] {
  const nameOf = (node: UiNode): string => tree.nameOf(node) || (isItem(node) ? tree.itemText(node) : "");
  const named = candidates.filter((node) => matchesParts(bareName(nameOf(node)), parts, true));
  // A control and the label on it or beside it are one thing to the person who wrote the selector.
  const controls = new Set(named.filter(isInteractive));
  const controlNames = new Set([...controls].map((node) => bareName(nameOf(node))));
  const labels = new Set(tree.labels.values());
  return named.filter((node) =>
    controls.has(node) || !(controlNames.has(bareName(node.name)) &&
      (labels.has(node) || tree.ancestorsOf(node).some((ancestor) => controls.has(ancestor))))
  );
}

/** Of nested containers that hold the text, only the innermost count: the row, and not the table round it. */
function byContent(tree: Tree, candidates: UiNode[], parts: string[]): UiNode[] {
  const holders = new Set<UiNode>();
  for (const node of tree.nodes) {
    const texts = node.states.has("hidden") ? [] : [tree.nameOf(node), node.value];
    if (!texts.some((text) => text && matchesParts(normalize(text), parts, false))) continue;
    for (let up: UiNode | undefined = node; up && !holders.has(up); up = tree.parentOf(up)) holders.add(up);
  }
  const found = candidates.filter((node) => holders.has(node) && node.children.length > 0);
  const outer = new Set(found.flatMap((node) => tree.ancestorsOf(node)));
  return found.filter((node) => !outer.has(node));
}
