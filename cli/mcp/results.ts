import type { Answer, Request } from "../../core/daemon/protocol.ts";
import { type Disposition, type Envelope, failure } from "../../core/envelope.ts";
import { renderText } from "../../core/render.ts";
import { DesktopError } from "../../platform/errors.ts";
import { type Block, takePictures } from "./pictures.ts";
import { commandNamed } from "./tools.ts";

export type ToolResult = {
  content: Block[];
  isError: boolean;
  structuredContent?: Record<string, unknown>;
};

type Outcome = "completed" | "refused" | "unknown";

export function cancelledBeforeSending(): DesktopError {
  return new DesktopError("TIMEOUT", "Cancelled before it was sent", {
    details: { kind: "cancelled", retryable: false },
  });
}

/** For a call that fails here, without reaching the daemon. */
export function refusal(command: string, thrown: unknown): Answer {
  return { envelope: failure(command, DesktopError.from(thrown)) };
}

export function textOf({ envelope, text }: Answer): string {
  return text ?? renderText(envelope);
}

/** A batch's entries, or else the envelope alone. */
export function partsOf(envelope: Envelope): Envelope[] {
  return envelope.ok && envelope.command === "batch" ? (envelope.data as { results: Envelope[] }).results : [envelope];
}

function dispositionOf(envelope: Envelope): Disposition | undefined {
  if (!envelope.ok) return envelope.error.disposition;
  const data = envelope.data as { disposition?: Disposition; after_action?: { disposition?: Disposition } };
  return data.disposition ?? data.after_action?.disposition;
}

/** `refused` promises that nothing was sent, so a batch that failed part of the way is `unknown`. */
export function outcomeOf(envelope: Envelope): Outcome {
  const parts = partsOf(envelope);
  const deliveries = parts.flatMap((part) => dispositionOf(part)?.delivery ?? []);
  if (deliveries.some((delivery) => delivery === "delivery_uncertain" || delivery === "unknown")) return "unknown";
  const cutShort = envelope.ok && envelope.command === "batch" && "stopped" in (envelope.data as object);
  if (!cutShort && parts.every(({ ok }) => ok)) return "completed";
  return deliveries.every((delivery) => delivery === "not_delivered") ? "refused" : "unknown";
}

function isAction(request: Request, envelope: Envelope): boolean {
  if (request.command === "batch") return true;
  // `menu` with no path only lists, and then has no disposition.
  return commandNamed(request.command)?.changes === true && dispositionOf(envelope) !== undefined;
}

export function toolResult(request: Request, answer: Answer, output: "text" | "json" = "text"): ToolResult {
  const { envelope } = answer;
  const images = takePictures(partsOf(envelope));
  if (output === "json") {
    const content = [{ type: "text", text: JSON.stringify(envelope) } as const, ...images];
    return { content, structuredContent: envelope, isError: !envelope.ok };
  }
  const body = textOf(answer);
  const text = isAction(request, envelope) ? `Outcome: ${outcomeOf(envelope)}\n${body}` : body;
  return { content: [{ type: "text", text }, ...images], isError: partsOf(envelope).some(({ ok }) => !ok) };
}
