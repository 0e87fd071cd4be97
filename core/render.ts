/** Results as text for reading: `--output text` and MCP. */
import type { ActionResult } from "./actions/result.ts";
import type { CommandSpec } from "./command.ts";
import type { Envelope, ErrorBody } from "./envelope.ts";
import type { WindowRecord } from "./scope.ts";

/** App text in quotes, with nothing in it that could start a line of ours or reorder one. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A window as `list-windows` prints it. */
function renderWindow({ id, title, app_name: app, is_focused, minimized, accessible }: WindowRecord): string {
  return [
    id,
    quote(title),
    `app=${quote(app)}`,
    is_focused && "focused",
    minimized && "minimized",
    !accessible && "no tree",
  ]
    .filter(Boolean).join(" ");
}

function inline(value: unknown): string {
  if (typeof value === "string") return /^[\w@:./+-]+$/.test(value) ? value : quote(value);
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value);
  if ("app_name" in value && "is_focused" in value) return renderWindow(value as WindowRecord);
  return `{${fieldsOf(value).map(([key, field]) => `${key}=${inline(field)}`).join(" ")}}`;
}

function fieldsOf(value: object): [string, unknown][] {
  return Object.entries(value).filter(([, field]) => field !== undefined);
}

function listItem(item: unknown): string {
  return `- ${inline(item).replace(/^\{(.*)\}$/, "$1")}`;
}

/** One line for each field, and one for each record in a list. */
export function renderFields(data: unknown): string {
  if (Array.isArray(data)) return data.map(listItem).join("\n") || "(none)";
  return fieldsOf(data as object).map(([key, value]) =>
    Array.isArray(value) && typeof value[0] === "object"
      ? `${key}:\n${value.map(listItem).join("\n")}`
      : `${key}: ${inline(value)}`
  ).join("\n");
}

/** The changes already show what `surfaces` and `post_state` hold, and the delivery says how it was verified. */
function renderAction(result: ActionResult): string {
  const { action, disposition, changes, steps, surfaces: _, post_state: state, details: all = {}, ...others } = result;
  const { verification_scope: _scope, application_commit: _commit, ...details } = all;
  const rest = { ...others, ...details, post_state: changes ? undefined : state };
  const route = steps?.findLast((step) => step.route)?.route;
  const head = `${action}: ${disposition.delivery}${route ? ` (${route})` : ""}`;
  // A slow app may open its dialog after the call has returned.
  const still = disposition.delivery === "delivered_verified" && !result.expectations
    ? "Nothing changed on screen"
    : "Nothing has changed on screen yet";
  return [head, renderFields(rest), changes && (changes.text || still)].filter(Boolean).join("\n");
}

/** Details that are there for programs, and only repeat an error's message and disposition. */
// deno-fmt-ignore
const SAID_ALREADY = [
  "after_action", "actionable", "checks", "last_report", "retryable", "effect", "check", "foreground_effect",
];

function renderError({ code, message, disposition, suggestion, details }: ErrorBody): string {
  const { changes, ...rest } = Object.fromEntries(
    Object.entries(details ?? {}).filter(([key]) => !SAID_ALREADY.includes(key)),
  );
  return [
    `${code}: ${message}`,
    `${disposition.delivery}; retry is ${disposition.retry}`,
    suggestion && `Try: ${suggestion}`,
    renderFields(rest),
    (changes as ActionResult["changes"])?.text,
  ].filter(Boolean).join("\n");
}

export function renderText(envelope: Envelope, command?: Pick<CommandSpec, "text">): string {
  if (!envelope.ok) return renderError(envelope.error);
  const data = envelope.data as object;
  if ("matched_selector" in data) {
    const { after_action: action, tree: _, ...rest } = data as { after_action?: ActionResult; tree?: unknown };
    if (action) return `${renderAction(action)}\n${renderFields(rest)}`;
    if (!("tree" in data)) return renderFields(rest);
  }
  if ("action" in data && "disposition" in data) return renderAction(data as ActionResult);
  return command?.text?.(data) ?? renderFields(data);
}
