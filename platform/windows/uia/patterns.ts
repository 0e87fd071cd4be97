import { Com, type Instance, type Interface } from "../bindings/com.ts";
import * as win from "../bindings/constants.ts";
import * as api from "../bindings/interfaces.ts";
import { guid } from "../bindings/memory.ts";
import type { NativeElement } from "./client.ts";
import { isUnsupported } from "./errors.ts";

export const PATTERNS = {
  Invoke: [win.UIA_InvokePatternId, api.IUIAutomationInvokePattern],
  Value: [win.UIA_ValuePatternId, api.IUIAutomationValuePattern],
  RangeValue: [win.UIA_RangeValuePatternId, api.IUIAutomationRangeValuePattern],
  Toggle: [win.UIA_TogglePatternId, api.IUIAutomationTogglePattern],
  SelectionItem: [win.UIA_SelectionItemPatternId, api.IUIAutomationSelectionItemPattern],
  ExpandCollapse: [win.UIA_ExpandCollapsePatternId, api.IUIAutomationExpandCollapsePattern],
  Scroll: [win.UIA_ScrollPatternId, api.IUIAutomationScrollPattern],
  ScrollItem: [win.UIA_ScrollItemPatternId, api.IUIAutomationScrollItemPattern],
  Text: [win.UIA_TextPatternId, api.IUIAutomationTextPattern],
  Grid: [win.UIA_GridPatternId, api.IUIAutomationGridPattern],
  Table: [win.UIA_TablePatternId, api.IUIAutomationTablePattern],
  LegacyIAccessible: [win.UIA_LegacyIAccessiblePatternId, api.IUIAutomationLegacyIAccessiblePattern],
} as const;

export type PatternName = keyof typeof PATTERNS;
export type Pattern<Name extends PatternName> = Instance<(typeof PATTERNS)[Name][1]>;

/** Undefined when the element lacks it, which is reported as success with a null pointer, or as an error. */
export async function patternOf<Name extends PatternName>(
  native: NativeElement,
  name: Name,
): Promise<Pattern<Name> | undefined> {
  const [id, type]: readonly [number, Interface] = PATTERNS[name];
  try {
    return Com.take(type, await native.out("GetCurrentPatternAs", id, guid(type.iid))) as Pattern<Name> | undefined;
  } catch (thrown) {
    if (isUnsupported(thrown)) return undefined;
    throw thrown;
  }
}
