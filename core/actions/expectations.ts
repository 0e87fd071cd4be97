/** `--expect` and `--unless`. */
import type { Deadline } from "../../platform/deadline.ts";
import { ignoring } from "../../platform/errors.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Scope } from "../args.ts";
import type { Call } from "../call.ts";
import { type Condition, type Lookout, type Observation, parseCondition, pollingOf } from "../conditions/conditions.ts";
import { until } from "../conditions/until.ts";
import { windowIdOfRef } from "../element.ts";
import { looksLikeRef } from "../refs/ref.ts";
import { resolvePlace } from "../scope.ts";
import { windowsAround } from "./changes.ts";
import { type ActionResult, type ExpectationResult, skipped } from "./result.ts";

/** The window that the call's arguments name: a ref's own, else the scope's. */
export function placeOfArgs(call: Call, deadline: Deadline): Lookout["place"] {
  const { ref_id: target } = call.args;
  const id = typeof target === "string" && looksLikeRef(target) ? windowIdOfRef(call, target) : undefined;
  const scope: Scope = id === undefined ? call.args : { window_id: id };
  return () => resolvePlace(call, scope, "last", deadline).catch(ignoring("WINDOW_NOT_FOUND", "APP_NOT_FOUND"));
}

/** The result of a change whose `--unless` holds. It is checked before the target is looked for, which may be gone. */
export async function skippedByUnless(call: Call): Promise<ActionResult | undefined> {
  const { unless, expect = [] } = call.args as { unless?: string; expect?: string[] };
  if (!call.command.changes) return undefined;
  expect.forEach(parseCondition);
  if (unless === undefined) return undefined;
  const { deadline } = call;
  const { holds, evidence } = await parseCondition(unless).check({
    call,
    deadline,
    place: placeOfArgs(call, deadline),
  });
  return holds ? skipped(call.command.name, "unless", { details: { unless, evidence } }) : undefined;
}

export class Expectations {
  private constructor(
    private readonly call: Call,
    private readonly window: WindowInfo | undefined,
    private readonly conditions: readonly Condition[],
  ) {}

  private before: Observation[] = [];

  /** Notes how things stand before the change. Undefined when nothing is expected. */
  static async baseline(call: Call, window: WindowInfo | undefined): Promise<Expectations | undefined> {
    const conditions = (call.args.expect as string[] | undefined ?? []).map(parseCondition);
    if (conditions.length === 0) return undefined;
    const expectations = new Expectations(call, window, conditions);
    const lookout = expectations.lookout(call.deadline);
    expectations.before = await Promise.all(conditions.map((condition) => condition.check(lookout)));
    return expectations;
  }

  /** Waits until every condition holds, or time runs out. */
  async outcome(deadline: Deadline): Promise<ExpectationResult[]> {
    const { call, conditions, before } = this;
    let now: Observation[] = [];

    await until(call, { deadline, pollMs: pollingOf(conditions) }, async (watch) => {
      const lookout = { ...this.lookout(deadline), watch };
      now = await Promise.all(conditions.map((condition, index) => condition.check(lookout, before[index])));
      return now.every(({ holds }) => holds) || undefined;
    }).catch(ignoring("TIMEOUT", "APP_UNRESPONSIVE"));
    return conditions.map(({ source, kind }, index) => {
      const { holds, evidence } = now[index] ?? {};
      // Doubt beforehand means that it may have held. A file holds only if it differs from before.
      const wasFalse = kind === "file" ? before[index]!.holds !== undefined : before[index]!.holds === false;
      return { condition: source, outcome: !holds ? "not_met" : wasFalse ? "became_true" : "held_before", evidence };
    });
  }

  /** When a dialog closes, conditions go on to the window that it belonged to. */
  private lookout(deadline: Deadline): Lookout {
    const { call } = this;
    const place: Lookout["place"] = async () => {
      const acted = this.window ?? call.window;
      const siblings = acted ? await windowsAround(call, acted, deadline) : [];
      const window = siblings.find(({ id }) => id === acted!.id) ?? siblings.find(({ id }) => id === acted!.ownerId);
      return window && { window, siblings };
    };
    return { call, deadline, place };
  }
}
