/** The contract's error codes, each with the value that the C library returns for it. */
export const ERROR_CODES = {
  PERM_DENIED: -1,
  ELEMENT_NOT_FOUND: -2,
  APP_NOT_FOUND: -3,
  ACTION_FAILED: -4,
  ACTION_NOT_SUPPORTED: -5,
  STALE_REF: -6,
  WINDOW_NOT_FOUND: -7,
  PLATFORM_NOT_SUPPORTED: -8,
  TIMEOUT: -9,
  INVALID_ARGS: -10,
  NOTIFICATION_NOT_FOUND: -11,
  INTERNAL: -12,
  SNAPSHOT_NOT_FOUND: -13,
  POLICY_DENIED: -14,
  AMBIGUOUS_TARGET: -15,
  APP_UNRESPONSIVE: -16,
  APPROVAL_REQUIRED: -17,
  CALLER_NOT_APPROVED: -18,
  PAUSED: -19,
} as const;

export type ErrorCode = keyof typeof ERROR_CODES;

export type Delivery =
  | "not_delivered"
  | "delivery_uncertain"
  | "delivered_unverified"
  | "delivered_verified"
  | "unknown";

export interface ErrorOptions {
  /** A command that the agent can run next, or what the person must do. */
  suggestion?: string;
  /** `kind` names the cause. */
  details?: Record<string, unknown>;
  /** The OS's own words or status code. */
  platformDetail?: string;
  /** Left out, it is `delivery_uncertain` when thrown by `Plan.deliver`, and `not_delivered` anywhere else. */
  delivery?: Delivery;
}

export class DesktopError extends Error {
  override readonly name = "DesktopError";

  constructor(readonly code: ErrorCode, message: string, readonly options: ErrorOptions = {}) {
    super(message);
  }

  /** The same failure, with more known about it. Details are merged. */
  with(options: ErrorOptions): DesktopError {
    const details = { ...this.options.details, ...options.details };
    return new DesktopError(this.code, this.message, { ...this.options, ...options, details });
  }

  /** Anything that was thrown, as an error that the envelope can carry. */
  static from(thrown: unknown): DesktopError {
    if (thrown instanceof DesktopError) return thrown;
    return new DesktopError("INTERNAL", thrown instanceof Error ? thrown.message : String(thrown));
  }
}

export function hasCode(thrown: unknown, ...codes: ErrorCode[]): thrown is DesktopError {
  return thrown instanceof DesktopError && codes.includes(thrown.code);
}

/** For `.catch()`: gives undefined for these codes, and throws anything else on. */
export function ignoring(...codes: ErrorCode[]): (thrown: unknown) => undefined {
  return (thrown) => {
    if (!hasCode(thrown, ...codes)) throw thrown;
    return undefined;
  };
}

export function invalidArgs(message: string, options?: ErrorOptions): DesktopError {
  return new DesktopError("INVALID_ARGS", message, options);
}

/** The native element behind a handle no longer exists. */
export function elementGone(reason: string, platformDetail?: string): DesktopError {
  return new DesktopError("STALE_REF", `The element is gone: ${reason}`, {
    suggestion: "agent-desktop read",
    details: { kind: "retained_object_stale", reason, retryable: false },
    platformDetail,
  });
}
