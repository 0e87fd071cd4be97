/** What the ledger says of a change. Typed text, field values and window titles are never part of it. */
import { randomBytes } from "node:crypto";
import { type Delivery, DesktopError } from "../../platform/errors.ts";
import type { Combo } from "../../platform/input.ts";
import type { Role } from "../../platform/roles.ts";
import type { Change } from "../actions/change.ts";
import { formatCombo } from "../actions/combo.ts";
import type { ActionResult, ExpectationResult } from "../actions/result.ts";
import type { Call } from "../call.ts";
import type { Element } from "../element.ts";
import type { Ledger } from "./ledger.ts";

const MAX_LABEL_CHARS = 80;
/** Roles whose name is the app's own wording. A cell's or a combo box's name can be what somebody typed. */
const LABELLED_BY_APP: ReadonlySet<Role> = new Set(
  [
    "button",
    "menubutton",
    "menuitem",
    "checkbox",
    "switch",
    "radiobutton",
    "slider",
    "textfield",
    "incrementor",
    "link",
  ],
);
const PLAIN_EVIDENCE = ["path", "size", "sha256", "status", "role", "count", "window_id", "pid"];

export interface Intent {
  id: string;
  at: number;
  caller: string;
  door: string;
  session?: string;
  agent?: string;
  desktop?: string;
  action: string;
  app?: string;
  window_id?: string;
  role?: string;
  label?: string;
  point?: { x: number; y: number };
  keys?: string;
  characters?: number;
  route: string;
  approval_id?: string;
}

export interface Outcome {
  /** `pass` was read back. What was sent and not read back is `unknown`, as is a change that the daemon died in. */
  outcome: "pass" | "fail" | "unknown";
  delivery: Delivery;
  code?: string;
  evidence?: object;
}

export type Row = Intent & Outcome;

export function labelForRecord({ node, label }: Element): string | undefined {
  return (LABELLED_BY_APP.has(node.role) && label.slice(0, MAX_LABEL_CHARS).toWellFormed()) || undefined;
}

/** A lone character is typed text. */
export function keysForRecord(combo: Combo): string {
  const isText = [...combo.key].length === 1 && combo.modifiers.every((modifier) => modifier === "shift");
  return isText ? "a character key" : formatCombo(combo);
}

export function intentOf(call: Call, caller: string, change: Change, approvalId?: string): Intent {
  const { action = call.command.name, window, element, app, point, effect, route } = change;
  return {
    id: randomBytes(6).toString("hex"),
    at: Date.now(),
    caller,
    door: call.origin.door,
    session: call.globals.session,
    agent: call.globals.agent_id,
    desktop: call.engine.desktopName,
    action,
    app: window?.appName ?? app?.name,
    window_id: window?.id,
    role: element?.node.role,
    label: element && labelForRecord(element),
    point: point && { x: point.x, y: point.y },
    keys: effect?.kind === "keys" ? keysForRecord(effect.combo) : undefined,
    characters: effect?.kind === "text" && !call.withholdValues && !element?.node.states.has("secure")
      ? [...effect.text].length
      : undefined,
    route,
    approval_id: approvalId,
  };
}

function evidenceOf(details: Record<string, unknown> = {}, expectations?: ExpectationResult[]): object | undefined {
  const evidence = {
    scope: details.verification_scope,
    reason: details.verification_reason ?? details.kind,
    expected: expectations?.map(({ condition, outcome, evidence = {} }) => ({
      kind: condition.split("=")[0],
      outcome,
      ...Object.fromEntries(Object.entries(evidence).filter(([key]) => PLAIN_EVIDENCE.includes(key))),
    })),
  };
  return Object.values(evidence).some(Boolean) ? evidence : undefined;
}

export function outcomeOf(result: ActionResult | DesktopError): Outcome {
  if (result instanceof DesktopError) {
    const { delivery = "not_delivered", details } = result.options;
    const evidence = evidenceOf(details, details?.expectations as ExpectationResult[] | undefined);
    return { outcome: delivery === "delivery_uncertain" ? "unknown" : "fail", delivery, code: result.code, evidence };
  }
  const { delivery } = result.disposition;
  const evidence = evidenceOf(result.details, result.expectations);
  return { outcome: delivery === "delivered_verified" ? "pass" : "unknown", delivery, evidence };
}

/** Each intent joined with its outcome, newest first. */
export function* rowsOf(ledger: Ledger): Generator<Row> {
  const outcomes = new Map<unknown, object>();
  for (const entry of ledger.newestFirst()) {
    const { type, sum: _, ...fields } = entry;
    if (type === "outcome") outcomes.set(fields.id, fields);
    if (type !== "intent") continue;
    yield {
      ...fields,
      outcome: fields.outcome ?? "unknown",
      delivery: fields.delivery ?? "unknown",
      ...outcomes.get(fields.id),
    } as Row;
  }
}
