/** `wait --element`. */
import { stateReport } from "../actions/actionability.ts";
import type { Call } from "../call.ts";
import { isVisible, valueOf } from "../commands/observe/inspect.ts";
import type { Element } from "../element.ts";

export const PREDICATES = ["exists", "enabled", "visible", "actionable", "value"] as const;

export interface PredicateArgs {
  predicate: (typeof PREDICATES)[number];
  action?: string;
  value?: string;
}

/** `observed` never holds the value, which may be private. */
export async function testElement(
  call: Call,
  element: Element,
  { predicate, action = "click", value = "" }: PredicateArgs,
): Promise<{ holds: boolean; observed: object }> {
  if (predicate === "exists") return { holds: true, observed: { exists: true } };
  if (predicate === "actionable") {
    const report = stateReport(element.node, action !== "click" && element.node.role !== "slider");
    return { holds: report.actionable, observed: report };
  }
  if (predicate === "value") {
    const actual = await valueOf(call, element);
    const observed = {
      matched: actual === value,
      value_present: actual !== undefined,
      value_chars: [...actual ?? ""].length,
      expected_chars: [...value].length,
    };
    return { holds: observed.matched, observed };
  }
  const holds = predicate === "enabled" ? !element.node.states.has("disabled") : await isVisible(element);
  return { holds, observed: { [predicate]: holds, applicable: true } };
}
