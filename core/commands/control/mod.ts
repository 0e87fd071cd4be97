import { approvalsApprove, approvalsList, approvalsSkip, approvalsWait } from "./approvals.ts";
import { ledgerShow, ledgerVerify } from "./ledger.ts";
import { pause, policyCheck, policyGrant, policyRevoke, policySet, policyShow, resume } from "./policy.ts";

// deno-fmt-ignore
export const controlCommands = [
  pause, resume, policyShow, policyCheck, policySet, policyGrant, policyRevoke, approvalsList, approvalsWait,
  approvalsApprove, approvalsSkip, ledgerShow, ledgerVerify,
] as const;
