/** Asks the person for an approval through the client's own prompt. The model never sees or answers it. */
import {
  type ClientCapabilities,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { ApprovalData } from "../../core/commands/control/approvals.ts";
import type { Envelope } from "../../core/envelope.ts";
import { RecentMap } from "../../core/recent_map.ts";
import { quote } from "../../core/render.ts";
import { outcomeOf, partsOf } from "./results.ts";

const MAX_OPEN_PROMPTS = 64;

export interface Decision {
  approvalId: string;
  /** Undefined when the person closed the prompt without choosing. */
  approved: boolean | undefined;
}

function canPrompt({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

export class Prompts {
  /** Approval ids by a random ticket, so that an answer counts once, and only for what this server asked. */
  readonly #open = new RecentMap<string, string | undefined>(MAX_OPEN_PROMPTS);

  /** The prompt for a call that needs an approval. The call is then repeated, so none of it may have been sent. */
  async ask(
    envelope: Envelope,
    client: ClientCapabilities | undefined,
    pending: () => Promise<ApprovalData[]>,
  ): Promise<InputRequiredResult | undefined> {
    const error = partsOf(envelope).flatMap((part) => part.ok ? [] : part.error)
      .find(({ code }) => code === "APPROVAL_REQUIRED");
    if (!error || outcomeOf(envelope) !== "refused" || !canPrompt(client)) return undefined;
    const ticket = crypto.randomUUID();
    const approvalId = String(error.details?.approval_id);
    const preview = (await pending()).find(({ id }) => id === approvalId)?.preview;
    this.#open.set(ticket, approvalId);
    const approval = inputRequired.elicit({
      message: `The agent asks to do this once: ${error.details?.summary}${
        preview ? `\nThe text: ${quote(preview)}` : ""
      }`,
      // A form with a field, since a client may accept an empty one without showing it.
      requestedSchema: {
        type: "object",
        properties: { approve: { type: "boolean", title: "Approve", default: false } },
        required: ["approve"],
      },
    });
    return inputRequired({ inputRequests: { approval }, requestState: ticket });
  }

  /** What the person said, when this request is the repeat of one that prompted. */
  decision({ mcpReq }: ServerContext): Decision | undefined {
    const ticket = mcpReq.requestState<string>() ?? "";
    const approvalId = this.#open.get(ticket);
    if (approvalId === undefined) return undefined;
    this.#open.set(ticket, undefined);
    const answer = inputResponse(mcpReq.inputResponses, "approval");
    if (answer.kind !== "elicit" || answer.action === "cancel") return { approvalId, approved: undefined };
    return { approvalId, approved: answer.action === "accept" && answer.content?.approve === true };
  }
}
