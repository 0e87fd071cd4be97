/** The stock app that the self-test and the demo drive. A calculator has no document to lose. */
import type { OsName } from "../../platform/platform.ts";

/** Tried in this order. */
export const CALCULATORS: Record<OsName, readonly string[]> = {
  linux: ["galculator", "gnome-calculator", "kcalc", "mate-calc"],
  windows: ["calc.exe"],
  macos: ["Calculator"],
};

/** What calculators call their keys, in English. */
const KEY_NAMES = {
  "6": ["6", "six"],
  "7": ["7", "seven"],
  "×": ["×", "*", "multiply", "multiply by"],
  "=": ["=", "equals", "result"],
};

export type Key = keyof typeof KEY_NAMES;

/** The ref of a key in the reply to `read`. */
export function refOfKey(view: { text: string; snapshot_id?: string }, key: Key): string | undefined {
  const buttons = [...view.text.matchAll(/^\s*\[(\d+)\] button "([^"]*)"/gm)];
  const number = buttons.find(([, , name]) => KEY_NAMES[key].includes(name!.toLowerCase()))?.[1];
  return number && `@${view.snapshot_id}:e${number}`;
}

/** Whether the reply to `read` has the number in something other than a key. */
export function displays(view: { text: string }, number: string): boolean {
  const lines = view.text.split("\n").slice(1).filter((line) => !/^\s*\[\d+\] button /.test(line));
  return lines.some((line) => line.replace(/^\s*\[\d+\]/, "").match(/\d+/g)?.includes(number));
}
