import { DesktopError } from "./errors.ts";
import type { Finding } from "./platform.ts";

export function failedCheck(check: string, thrown: unknown): Finding {
  const { message, options } = DesktopError.from(thrown);
  return { check, ok: false, detail: message, suggestion: options.suggestion };
}
