import type { UiNode } from "../../platform/node.ts";
import type { Role, State } from "../../platform/roles.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import { type Disposition, disposition } from "../envelope.ts";
import type { SurfaceRecord } from "../surfaces.ts";
import { statesOf } from "../tree/query.ts";

/** `system` is a request to the OS or the window manager, and not to an app. */
export type Route = "accessibility" | "window" | "borrowed" | "headed" | "system";

export interface Step {
  label: string;
  outcome: "attempted" | "skipped" | "succeeded";
  route?: Route;
  mechanism?: "semantic_api" | "physical_synthetic";
  verified?: boolean;
}

export interface PostState {
  role: Role;
  states?: State[];
  value?: string;
  enabled: boolean;
  hidden: boolean;
  offscreen: boolean;
}

export interface Changes {
  text: string;
  snapshot_id?: string;
}

export interface ExpectationResult {
  condition: string;
  /** `held_before` proves nothing about the action. */
  outcome: "became_true" | "held_before" | "not_met";
  evidence?: Record<string, unknown>;
}

/** The contract's ACTION, with what we add. */
export interface ActionResult {
  action: string;
  disposition: Disposition;
  steps?: Step[];
  post_state?: PostState;
  surfaces?: SurfaceRecord[];
  details?: Record<string, unknown>;
  expectations?: ExpectationResult[];
  /** The app took the person's focus, and it was given back. */
  focus_restored?: true;
  changes?: Changes;
}

/** What reading back showed. */
export type Verdict =
  | { outcome: "verified"; details: Record<string, unknown>; postState?: PostState }
  | { outcome: "contradicted"; message: string; details?: Record<string, unknown>; postState?: PostState }
  | {
    outcome: "unverified";
    reason: "insufficient_evidence" | "secure_field" | "postcondition_mismatch" | "final_read_failed";
    postState?: PostState;
  };

export function postStateOf(node: UiNode, withholdValue: boolean): PostState {
  const states = statesOf(node);
  return {
    role: node.role,
    states: states.length > 0 ? states : undefined,
    value: withholdValue ? undefined : node.value,
    enabled: !node.states.has("disabled"),
    hidden: node.states.has("hidden"),
    offscreen: node.states.has("offscreen"),
  };
}

/** The result of a change that was not needed. */
export function skipped(action: string, label: string, rest: Partial<ActionResult> = {}): ActionResult {
  return { action, disposition: disposition("not_delivered"), steps: [{ label, outcome: "skipped" }], ...rest };
}

export interface WindowTarget {
  kind: "window";
  id: string;
  title: string;
  process: { pid: number; instance: string };
}

/** A REPORT's `target`. */
export function windowTarget({ id, title, pid, processInstance }: WindowInfo): WindowTarget {
  return { kind: "window", id, title, process: { pid, instance: processInstance } };
}
