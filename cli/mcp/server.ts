import {
  type CallToolRequest,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type InputRequiredResult,
  type ListToolsResult,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { ApprovalData } from "../../core/commands/control/approvals.ts";
import type { Answer, Request } from "../../core/daemon/protocol.ts";
import { VERSION } from "../../core/version.ts";
import { DesktopError } from "../../platform/errors.ts";
import type { DoorContext } from "../door_command.ts";
import { type Decision, Prompts } from "./approvals.ts";
import { agentLabel } from "./label.ts";
import { Relay, type Sender } from "./relay.ts";
import { refusal, toolResult } from "./results.ts";
import { desktopToolRules } from "./rules.ts";
import { allDesktopTools, desktopRequest, desktopTools } from "./tools.ts";

const PROGRESS_EVERY_MS = 1000;

export interface ServerOptions {
  tools: "default" | "all";
  single_use_snapshots?: boolean;
  name?: string;
}

/** Tells a client that asked for it that the call is alive, which also holds off the client's own time limit. */
function reportProgress({ mcpReq }: ServerContext, command: string): Disposable | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  const timer = setInterval(() => {
    const params = { progressToken, progress: ++progress, message: `${command} has run for ${progress} s` };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => clearInterval(timer));
  }, PROGRESS_EVERY_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** The current protocol describes the client in each request, and the older ones in their handshake. */
function clientOf(server: Server, { mcpReq }: ServerContext): { info?: Implementation; can?: ClientCapabilities } {
  const envelope: { [CLIENT_INFO_META_KEY]?: Implementation; [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities } =
    mcpReq.envelope ?? {};
  return {
    info: envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion(),
    can: envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities(),
  };
}

/** As the person sees them, with the text that each would type or send. */
async function pendingApprovals(relay: Relay, sender: Sender): Promise<ApprovalData[]> {
  const { envelope } = await relay.send({ command: "approvals list" }, { ...sender, byPerson: true });
  return envelope.ok ? (envelope.data as { approvals: ApprovalData[] }).approvals : [];
}

/** Passes on the person's answer to a prompt. The call is then made afresh, unless they refused it. */
async function afterDecision(
  relay: Relay,
  request: Request,
  { approvalId, approved }: Decision,
  sender: Sender,
): Promise<Answer> {
  if (approved !== undefined) {
    const command = approved ? "approvals approve" : "approvals skip";
    await relay.send({ command, args: { id: approvalId } }, { ...sender, byPerson: true });
  }
  if (approved !== false) return relay.send(request, sender);
  const details = { kind: "approval_skipped", retryable: false };
  return refusal(request.command, new DesktopError("POLICY_DENIED", "The person did not approve this", { details }));
}

/** The SDK makes a server for each connection or HTTP request. They all share one queue. */
export function serverFactory({ link, origin, globals }: DoorContext, options: ServerOptions): () => Server {
  const relay = new Relay({
    link,
    globals,
    origin: { ...origin, door: "mcp", byPerson: false, singleUseSnapshots: options.single_use_snapshots },
  });
  const prompts = new Prompts();
  const tools = [...options.tools === "all" ? allDesktopTools : desktopTools] as ListToolsResult["tools"];

  async function callTool(
    server: Server,
    { params }: CallToolRequest,
    context: ServerContext,
  ): Promise<CallToolResult | InputRequiredResult> {
    let request: Request;
    try {
      request = desktopRequest(params.name, params.arguments);
    } catch (thrown) {
      return toolResult({ command: "unknown" }, refusal("unknown", thrown), globals.output);
    }
    using _progress = reportProgress(context, request.command);
    const client = clientOf(server, context);
    const sender = { label: options.name ?? agentLabel(client.info), signal: context.mcpReq.signal };
    const decision = prompts.decision(context);
    const answer = await (decision ? afterDecision(relay, request, decision, sender) : relay.send(request, sender));
    const prompt = decision
      ? undefined
      : await prompts.ask(answer.envelope, client.can, () => pendingApprovals(relay, sender));
    if (prompt) return prompt;
    const result = toolResult(request, answer, globals.output);
    const notes = sender.signal.aborted ? [] : await relay.takeNotes();
    return { ...result, content: [...result.content, ...notes.map((text) => ({ type: "text", text } as const))] };
  }

  return () => {
    const server = new Server({ name: "agent-desktop", title: "Agent Desktop", version: VERSION }, {
      capabilities: { tools: {} },
      instructions: desktopToolRules,
    });
    server.setRequestHandler("tools/list", () => ({ tools }));
    server.setRequestHandler("tools/call", (call, context) => callTool(server, call, context));
    return server;
  };
}
