/** A task's last word, from the ledger and the expectations alone. */
import type { ExpectationResult } from "../../core/actions/result.ts";
import { type Disposition, disposition } from "../../core/envelope.ts";
import type { Row } from "../../core/guards/ledger_rows.ts";
import { quote } from "../../core/render.ts";
import { type Delivery, DesktopError } from "../../platform/errors.ts";

export interface Facts {
  rows: readonly Row[];
  expectations: ExpectationResult[];
  steps: number;
  agentId: string;
  claim: string | undefined;
}

export interface Report {
  outcome: "verified" | "unverified";
  summary: string;
  disposition: Disposition;
  steps: number;
  actions: { sent: number; verified: number; uncertain: number; refused: number };
  expectations?: ExpectationResult[];
  /** For `ledger show --agent`. */
  agent_id: string;
  model_said?: string;
}

/** `stop` is what ended the task early, if anything did. */
export function verdictOf(
  { rows, expectations, steps, agentId, claim }: Facts,
  stop?: DesktopError,
): Report | DesktopError {
  const count = (...kinds: Delivery[]): number => rows.filter(({ delivery }) => kinds.includes(delivery)).length;
  const [sent, refused] = [count("delivered_verified", "delivered_unverified"), count("not_delivered")];
  const actions = { sent, verified: count("delivered_verified"), uncertain: rows.length - sent - refused, refused };
  const facts = {
    steps,
    actions,
    expectations: expectations.length > 0 ? expectations : undefined,
    agent_id: agentId,
    model_said: claim,
  };
  const delivery: Delivery = actions.uncertain > 0
    ? "delivery_uncertain"
    : sent > 0
    ? "delivered_unverified"
    : "not_delivered";
  const failed = (message: string, kind: string): DesktopError =>
    new DesktopError("ACTION_FAILED", message, { delivery, details: { kind, ...facts } });

  if (stop) return stop.with({ delivery, details: facts });
  const unmet = expectations.find(({ outcome }) => outcome === "not_met");
  if (unmet) return failed(`The task is not done: ${quote(unmet.condition)} does not hold`, "expectation_not_met");
  if (delivery === "not_delivered" && expectations.length === 0) {
    return failed("The model stopped without doing anything", "nothing_done");
  }
  const proven = sent + actions.uncertain > 0 && expectations.some(({ outcome }) => outcome === "became_true");
  const judgement = proven
    ? "Done: what was expected came true."
    : expectations.length > 0
    ? "Not proven: what was expected holds, but was not seen to come true."
    : "Not proven: there was no --expect to check the result by.";
  return {
    outcome: proven ? "verified" : "unverified",
    summary: `${judgement} Actions sent: ${sent}, of which read back: ${actions.verified}.`,
    disposition: disposition(proven ? "delivered_verified" : delivery),
    ...facts,
  };
}
