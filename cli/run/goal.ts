import type { ExpectationResult } from "../../core/actions/result.ts";
import { errorOf } from "../../core/envelope.ts";
import type { RunArgs } from "./commands.ts";
import type { Desk } from "./desk.ts";

interface Sighting {
  /** Null is doubt. */
  holds: boolean | null;
  evidence?: Record<string, unknown>;
}

/** How long the last action's effect may take to show. */
const PATIENCE_MS = 2000;

/** The task's `--expect` conditions. As for one action, only a condition that turns true proves anything. */
export class Goal {
  #before: Sighting[] = [];
  /** The conditions that could not be checked at the start, for want of a window. */
  #unplaced: number[] = [];
  readonly #entered = new Set<string>();

  constructor(private readonly desk: Desk, private readonly args: RunArgs) {}

  /** Throws for a condition that is malformed or not allowed. */
  async begin(signal: AbortSignal): Promise<void> {
    this.#before = await this.#look(0, signal, true);
    this.#unplaced = this.#before.flatMap(({ holds }, index) => holds === null ? [index] : []);
  }

  /**
   * A window that the task reads for the first time shows how things stood before anything was done in it. So finding
   * another window in which a condition holds already proves nothing.
   */
  async enter(windowId: string, signal: AbortSignal): Promise<void> {
    if (this.#entered.has(windowId) || this.#unplaced.length === 0) return;
    this.#entered.add(windowId);
    const now = await this.#look(0, signal, false);
    for (const index of this.#unplaced) if (!this.#before[index]!.holds) this.#before[index] = now[index]!;
  }

  async check(signal?: AbortSignal): Promise<ExpectationResult[]> {
    const now = await this.#look(PATIENCE_MS, signal, false);
    return (this.args.expect ?? []).map((condition, index) => {
      const [before, { holds, evidence }] = [this.#before[index], now[index]!];
      const rewritten = /^\s*file=/.test(condition) && JSON.stringify(before?.evidence) !== JSON.stringify(evidence);
      const outcome = !holds ? "not_met" : before?.holds === false || rewritten ? "became_true" : "held_before";
      return { condition, outcome, evidence };
    });
  }

  #look(timeout_ms: number, signal: AbortSignal | undefined, strict: boolean): Promise<Sighting[]> {
    const { expect = [], app, window_id } = this.args;
    return Promise.all(expect.map(async (condition): Promise<Sighting> => {
      const args = { conditions: [condition], app, window_id, timeout_ms };
      const { envelope } = await this.desk.send({ command: "verify", args }, signal);
      const { conditions, kind } = (envelope.ok ? envelope.data : envelope.error.details ?? {}) as {
        conditions?: Sighting[];
        kind?: string;
      };
      if (conditions) return conditions[0]!;
      const refused = !envelope.ok && kind !== "no_scope" && /INVALID_ARGS|POLICY_DENIED/.test(envelope.error.code);
      if (strict && refused) throw errorOf(envelope.error);
      // With no window in hand yet, what the window will show cannot be known to be absent.
      return { holds: null };
    }));
  }
}
