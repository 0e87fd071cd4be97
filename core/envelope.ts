import { type Delivery, DesktopError, type ErrorCode } from "../platform/errors.ts";

const ENVELOPE_VERSION = "2.7";

export interface Disposition {
  delivery: Delivery;
  retry: "safe" | "unsafe" | "unknown";
}

export interface Recovery {
  strategy: string;
  retryable: true;
  requires_fresh_snapshot: boolean;
  retry_after_ms?: number;
}

export interface ErrorBody {
  code: ErrorCode;
  message: string;
  disposition: Disposition;
  suggestion?: string;
  recovery?: Recovery;
  platform_detail?: string;
  details?: Record<string, unknown>;
}

export type Envelope<Data = unknown> =
  | { version: string; ok: true; command: string; data: Data }
  | { version: string; ok: false; command: string; error: ErrorBody };

export function disposition(delivery: Delivery): Disposition {
  return { delivery, retry: delivery === "not_delivered" ? "safe" : delivery === "unknown" ? "unknown" : "unsafe" };
}

/** What a successful result says that it delivered. */
export function deliveryOf(data: unknown): Delivery {
  return (data as { disposition?: Disposition }).disposition?.delivery ?? "not_delivered";
}

function topLevelName(command: string): string {
  return command.split(" ")[0]!;
}

export function success<Data>(command: string, data: Data): Envelope<Data> {
  return { version: ENVELOPE_VERSION, ok: true, command: topLevelName(command), data };
}

export function failure(command: string, { code, message, options }: DesktopError): Envelope<never> {
  const { suggestion, platformDetail, details = {}, delivery = "not_delivered" } = options;
  const mayRetry = delivery === "not_delivered" && details.retryable !== false;
  const error: ErrorBody = {
    code,
    message,
    disposition: disposition(delivery),
    suggestion,
    recovery: mayRetry ? recovery(code, details) : undefined,
    platform_detail: platformDetail,
    details: Object.keys(details).length > 0 ? details : undefined,
  };
  return { version: ENVELOPE_VERSION, ok: false, command: topLevelName(command), error };
}

/** The daemon's refusal, for a door to throw on. */
export function errorOf({ code, message, suggestion, details }: ErrorBody): DesktopError {
  return new DesktopError(code, message, { suggestion, details });
}

function recovery(code: ErrorCode, details: Record<string, unknown>): Recovery | undefined {
  const fresh = { retryable: true, requires_fresh_snapshot: true } as const;
  const inspect = { strategy: "inspect_state_then_retry_original", ...fresh };
  if (code === "TIMEOUT" || code === "APP_UNRESPONSIVE") return { ...inspect, retry_after_ms: 250 };
  if (code === "STALE_REF" && details.process_state === "exited") return inspect;
  if (code === "STALE_REF" || code === "SNAPSHOT_NOT_FOUND") {
    return { strategy: "refresh_snapshot_then_retry_original", ...fresh };
  }
  if (code === "POLICY_DENIED") {
    return { strategy: "request_explicit_policy_then_retry_original", retryable: true, requires_fresh_snapshot: false };
  }
  return undefined;
}
