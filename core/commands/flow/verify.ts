import { z } from "zod";
import { DesktopError } from "../../../platform/errors.ts";
import { placeOfArgs } from "../../actions/expectations.ts";
import { scopeArgs, timeoutArg } from "../../args.ts";
import { defineCommand } from "../../command.ts";
import { parseCondition, pollingOf } from "../../conditions/conditions.ts";
import { until } from "../../conditions/until.ts";

export const verify = defineCommand({
  name: "verify",
  summary: "Check that conditions hold, such as text=Saved or file=out.txt",
  capability: "read",
  args: { conditions: z.array(z.string()).min(1).max(16).describe("KIND=VALUE"), ...scopeArgs, ...timeoutArg(0) },
  positionals: ["conditions"],
  async run(call, args) {
    const { deadline } = call;
    const conditions = args.conditions.map(parseCondition);
    let results: { condition: string; holds: boolean | null; evidence?: object }[] = [];
    const allHold = await until(
      call,
      { deadline, once: args.timeout_ms === 0, pollMs: pollingOf(conditions) },
      async (watch) => {
        const lookout = { call, deadline, place: placeOfArgs(call, deadline), watch };
        results = await Promise.all(conditions.map(async ({ source, check }) => {
          const { holds = null, evidence } = await check(lookout);
          return { condition: source, holds, evidence };
        }));
        return results.every(({ holds }) => holds) || undefined;
      },
    );
    if (allHold) return { verified: true, conditions: results };
    const { condition, holds } = results.find(({ holds }) => !holds)!;
    throw new DesktopError(
      "ACTION_FAILED",
      `${JSON.stringify(condition)} ${holds === null ? "could not be checked" : "does not hold"}`,
      {
        suggestion: "agent-desktop read",
        details: { kind: "condition_not_met", conditions: results },
      },
    );
  },
});
