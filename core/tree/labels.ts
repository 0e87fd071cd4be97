/** Finds the text that a person would read as an unnamed field's label. */
import { isEmpty } from "../../platform/geometry.ts";
import { flatten, type UiNode } from "../../platform/node.ts";
import type { Role } from "../../platform/roles.ts";
import { isInteractive, isItem } from "./query.ts";
import type { Tree } from "./tree.ts";

const LABELLED_ROLES: ReadonlySet<Role> = new Set(
  ["textfield", "combobox", "slider", "incrementor", "switch", "colorwell", "datefield", "timefield"],
);
const LEVELS_SEARCHED = 3;
/** A container with more than this in it is a page, not a field and its label. */
const MAX_NEIGHBOURS = 200;
const MAX_LABEL_CHARS = 80;
/** What stands between two fields, as in 800 x 600 or 3 / 12, and names neither. */
const JOINER = /^\s*(x|[-–—/×:.,=]*)\s*$/;
const ABOVE_RANKS_LOWER = 1e6;

export interface LabelSearch {
  field: UiNode;
  /** The field, and the texts and controls near it, in tree order. */
  neighbours: UiNode[];
}

/** Texts and controls under `node`, without looking inside controls or the entries of a list. */
function leavesOf(node: UiNode, field: UiNode): UiNode[] {
  const isUnit = (isInteractive(node) || isItem(node)) && !flatten(node).includes(field);
  if (node === field || node.role === "statictext" || isUnit) return [node];
  return node.children.flatMap((child) => leavesOf(child, field));
}

export function isLabelText(node: UiNode): boolean {
  return node.role === "statictext" && !JOINER.test(node.name) && node.name.length <= MAX_LABEL_CHARS;
}

export function labelSearches(tree: Tree): LabelSearch[] {
  const sizes = new Map<UiNode, number>();
  const sizeOf = (node: UiNode): number => {
    if (!sizes.has(node)) sizes.set(node, node.children.reduce((sum, child) => sum + sizeOf(child), 1));
    return sizes.get(node)!;
  };
  const positions = new Map<UiNode, number>();
  const positionOf = (node: UiNode, parent: UiNode): number => {
    if (!positions.has(node)) parent.children.forEach((child, index) => positions.set(child, index));
    return positions.get(node)!;
  };
  return tree.nodes.filter((node) => !node.name && LABELLED_ROLES.has(node.role)).map((field) => {
    let inner = field;
    for (const ancestor of tree.ancestorsOf(field).slice(0, LEVELS_SEARCHED)) {
      const position = positionOf(inner, ancestor);
      const nearby = sizeOf(ancestor) <= MAX_NEIGHBOURS
        ? ancestor.children
        : ancestor.children.slice(Math.max(0, position - 1), position + 1).filter((n) => sizeOf(n) <= MAX_NEIGHBOURS);
      const neighbours = nearby.flatMap((child) => leavesOf(child, field));
      if (neighbours.some(isLabelText)) return { field, neighbours };
      inner = ancestor;
    }
    return { field, neighbours: [] };
  });
}

/** How far the text is from the field, if it is where labels go: before it on its line, or just above it. */
function labelDistance({ bounds: field }: UiNode, { bounds: text }: UiNode): number {
  if (!field || !text || isEmpty(text)) return Infinity;
  const middle = text.y + text.height / 2;
  const onFirstLine = middle >= field.y && middle <= field.y + Math.min(field.height, 3 * text.height);
  if (onFirstLine && text.x + text.width <= field.x + 2) return field.x - text.x - text.width;
  const gap = field.y - (text.y + text.height);
  const sharesColumn = text.x < field.x + field.width && field.x < text.x + text.width;
  return sharesColumn && gap >= -2 && gap <= text.height ? ABOVE_RANKS_LOWER + gap : Infinity;
}

/** Whether the field tops a column of a grid whose lines have labels of their own, so that the text above is a heading. */
function topsColumn(tree: Tree, { bounds: own }: UiNode, neighbours: readonly UiNode[]): boolean {
  const fields = neighbours.filter(({ role, bounds }) => bounds && LABELLED_ROLES.has(role));
  const below = fields.find(({ bounds }) =>
    bounds!.x === own!.x && bounds!.y > own!.y && bounds!.y < own!.y + 2 * own!.height
  );
  return below !== undefined && fields.some((other) => other.bounds!.y === own!.y && tree.labels.has(other));
}

/** Needs `bounds` on fields and texts where the toolkit has them; without, the text just before the field is taken. */
export function assignLabels(tree: Tree, searches: readonly LabelSearch[]): void {
  const pairs = searches.flatMap(({ field, neighbours }) => {
    if (field.bounds && !isEmpty(field.bounds)) {
      return neighbours.filter(isLabelText).map((text) => ({
        field,
        neighbours,
        text,
        distance: labelDistance(field, text),
      }));
    }
    const before = neighbours[neighbours.indexOf(field) - 1];
    return before && isLabelText(before) ? [{ field, neighbours, text: before, distance: 0 }] : [];
  });
  const taken = new Set<UiNode>();
  for (
    const { field, neighbours, text, distance } of pairs.filter((pair) => pair.distance < Infinity).sort((a, b) =>
      a.distance - b.distance
    )
  ) {
    if (taken.has(text) || tree.labels.has(field)) continue;
    if (distance >= ABOVE_RANKS_LOWER && topsColumn(tree, field, neighbours)) continue;
    tree.labels.set(field, text);
    taken.add(text);
  }
}
