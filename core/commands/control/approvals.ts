import { identifier, milliseconds } from "../../args.ts";
import { defineCommand } from "../../command.ts";
import { type Approval, Approvals } from "../../guards/approvals.ts";
import { isPerson } from "../../guards/guards.ts";
import { PolicyFile, withTable } from "../../guards/policy_file.ts";

export type ApprovalData =
  & Pick<Approval, "id" | "reason" | "status" | "summary" | "caller" | "created_at" | "expires_at">
  & { preview?: string };

function shown({ id, reason, status, summary, caller, created_at, expires_at }: Approval): ApprovalData {
  return { id, reason, status, summary, caller, created_at, expires_at };
}

const byId = {
  capability: "none",
  args: { id: identifier.describe("From the refusal, or from approvals list") },
  positionals: ["id"],
} as const;

export const approvalsList = defineCommand({
  name: "approvals list",
  summary: "List what is waiting for the person's answer",
  capability: "none",
  isDefault: true,
  args: {},
  run(call): { approvals: ApprovalData[] } {
    const approvals = call.engine.service(Approvals);
    const pending = approvals.list().filter(({ status }) => status === "pending");
    return {
      approvals: pending.map((each) => ({
        ...shown(each),
        preview: isPerson(call) ? approvals.previews.get(each.id) : undefined,
      })),
    };
  },
});

export const approvalsWait = defineCommand({
  ...byId,
  name: "approvals wait",
  summary: "Wait until the person has approved; then repeat the call",
  args: { ...byId.args, timeout: milliseconds.default(120_000).describe("Time limit in ms") },
  timeoutMs: ({ timeout }) => timeout,
  run: async (call, { id }) => shown(await call.engine.service(Approvals).wait(call, id, call.deadline)),
});

export const approvalsApprove = defineCommand({
  ...byId,
  name: "approvals approve",
  summary: "Approve one request; this sends nothing by itself",
  forPerson: true,
  async run({ engine, deadline }, { id }) {
    const approved: Approval = { ...engine.service(Approvals).get(id), status: "approved" };
    if (approved.reason === "caller") {
      await engine.service(PolicyFile).edit(
        deadline,
        (text, { caller }) =>
          caller.some(({ program }) => program === approved.caller)
            ? text
            : withTable(text, "caller", { program: approved.caller }),
      );
    }
    engine.service(Approvals).save(approved);
    return shown(approved);
  },
});

export const approvalsSkip = defineCommand({
  ...byId,
  name: "approvals skip",
  summary: "Decline one request",
  run({ engine }, { id }) {
    const skipped: Approval = { ...engine.service(Approvals).get(id), status: "skipped" };
    engine.service(Approvals).save(skipped);
    return shown(skipped);
  },
});
