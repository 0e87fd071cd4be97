/** Builds trees in the UI Automation double, programs/uia_double.c. */
import assert from "node:assert/strict";
import { join } from "node:path";
import * as win from "../../../platform/windows/bindings/constants.ts";
import { wide } from "../../../platform/windows/bindings/memory.ts";
import { WORK } from "./bench.ts";

const takes = (result, ...parameters) => ({ result, parameters });

export const double = Deno.dlopen(join(WORK, "uia_double.dll"), {
  install: takes("i32"),
  reset: takes("void", "i32"),
  add_node: takes("i32", "i32"),
  add_pattern: takes("void", "i32", "i32"),
  set_bool: takes("void", "i32", "i32", "i32"),
  set_int: takes("void", "i32", "i32", "i32"),
  set_double: takes("void", "i32", "i32", "f64"),
  set_text: takes("void", "i32", "i32", "buffer"),
  set_rectangle: takes("void", "i32", "i32", "buffer"),
  fail_with: takes("void", "i32", "u32", "i32"),
  leave_uncached: takes("void", "i32"),
  drop_runtime_id: takes("void", "i32"),
  hold_actions: takes("void", "i32"),
  live_objects: takes("i32"),
  crossings: takes("i32"),
  action_log: takes("pointer"),
}).symbols;

assert.equal(double.install(), 0);

const IDS = { ...win, UIA_GridItemColumnPropertyId: win.UIA_GridItemRowPropertyId + 1 };

export function setProperty(node, name, value) {
  const id = IDS[`UIA_${name}PropertyId`];
  assert.ok(id, name);
  if (typeof value === "boolean") double.set_bool(node, id, Number(value));
  else if (typeof value === "string") double.set_text(node, id, wide(value));
  else if (Array.isArray(value)) double.set_rectangle(node, id, new Float64Array(value));
  else (name.startsWith("RangeValue") ? double.set_double : double.set_int)(node, id, value);
}

/** `patterns` and `children` aside, the keys are UI Automation's property names. */
export function element(type, Name, more = {}) {
  return { ControlType: win[`UIA_${type}ControlTypeId`], Name, ...more };
}

/** Gives each element's number in the double, by name. */
export function build(root, { refuseSubtree = false } = {}) {
  double.reset(Number(refuseSubtree));
  const numbers = {};
  const add = ({ children = [], patterns = [], ...properties }, parent) => {
    const node = numbers[properties.Name] = double.add_node(parent);
    for (const [name, value] of Object.entries(properties)) setProperty(node, name, value);
    for (const pattern of patterns) {
      double.add_pattern(node, win[`UIA_${pattern}PatternId`]);
      if (`UIA_Is${pattern}PatternAvailablePropertyId` in win) setProperty(node, `Is${pattern}PatternAvailable`, true);
    }
    for (const child of children) add(child, node);
  };
  add(root, -1);
  return numbers;
}

/** Each as "NODE Method arguments". */
export function actions() {
  return Deno.UnsafePointerView.getCString(double.action_log()).split("\n").slice(0, -1);
}
