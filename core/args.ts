/** Arguments that several commands share. */
import { z } from "zod";
import { type Point, screenPoint } from "../platform/geometry.ts";
import { APP_SURFACES, SHELL_SURFACES } from "../platform/shell.ts";

const MAX_WAIT_MS = 86_400_000;
export const MAX_TEXT_BYTES = 128 * 1024;

export const milliseconds = z.int().min(0).max(MAX_WAIT_MS);

export function timeoutArg(defaultMs: number): { timeout_ms: z.ZodDefault<typeof milliseconds> } {
  return { timeout_ms: milliseconds.default(defaultMs).describe("Time limit in ms") };
}

export function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}

export function optionalText(description: string): z.ZodOptional<z.ZodString> {
  return z.string().optional().describe(description);
}

/** Text for an app: well-formed, without NUL, and within a size. */
export function boundedText(maxBytes: number): z.ZodString {
  return z.string()
    .refine((text) => new TextEncoder().encode(text).length <= maxBytes, `is longer than ${maxBytes} bytes`)
    .refine((text) => !text.includes("\0") && text.isWellFormed(), "holds a NUL or is not valid Unicode");
}

export const identifier = z.string().regex(/^[A-Za-z0-9_-]{1,64}$/, "must be 1-64 letters, digits, _ or -");

export const scopeArgs = {
  app: z.string().min(1).optional().describe("App name or id"),
  window_id: z.string().min(1).optional().describe("Window id from list-windows"),
};

export interface Scope {
  app?: string;
  window_id?: string;
}

export const targetText = z.string().describe("A ref (@s8f3k:e4) or a selector (button:Save)");

export const targetArgs = { ref_id: targetText, ...scopeArgs, ...timeoutArg(5000) };

export const changeArgs = {
  expect: z.array(z.string()).max(16).optional().describe("A condition that the change must make true"),
  unless: optionalText("Skip the change if this condition holds"),
  no_changes: flag("Do not report what changed"),
};

export const SURFACES = [...APP_SURFACES, ...SHELL_SURFACES] as const;
export type Surface = (typeof SURFACES)[number];

export const surfaceArg = z.string().transform((name) => name.replaceAll("_", "-")).pipe(z.enum(SURFACES));

/** `"x,y"`, on the screen. */
export const pointArg = z.string().transform((text, context): Point => {
  const numbers = text.split(",").map((part) => part.trim() === "" ? NaN : Number(part));
  if (numbers.length !== 2 || !numbers.every(Number.isFinite)) {
    context.addIssue({ code: "custom", message: `${JSON.stringify(text)} is not a point; write x,y` });
  }
  return screenPoint(numbers[0]!, numbers[1]!);
});

/** Flags that any command takes. A batch and an MCP server give theirs to every call. */
export const globalArgs = {
  headed: flag("Allow the real pointer and keyboard, and taking the focus"),
  borrow_focus: flag("Allow the real pointer and keyboard while the person is idle, then put all back"),
  semantic_only: flag("Forbid synthetic input that is addressed to a window"),
  desktop: identifier.optional().describe("Use this private desktop"),
  socket: optionalText("Use the daemon that listens here"),
  session: identifier.optional().describe("Snapshot and trace namespace"),
  agent_id: identifier.optional().describe("Names one of several agents in a session"),
  output: z.enum(["json", "text"]).optional().describe("The envelope (json), or text for reading"),
  wait_for: optionalText("Afterwards, wait for role:text to appear"),
  wait_for_gone: optionalText("Afterwards, wait for role:text to go"),
  wait_timeout: milliseconds.optional().describe("Time limit of that wait in ms (30000)"),
  approval_timeout: milliseconds.optional().describe("Wait this many ms for the person's approval"),
  trace: optionalText("Append trace events to this file"),
  trace_strict: flag("Fail if the trace cannot be written"),
  debug: flag("With --screenshot: write an annotated picture"),
  screenshot: optionalText("The new .html file for --debug"),
  verbose: flag("Log on stderr"),
};

export type Globals = z.output<z.ZodObject<typeof globalArgs>>;

export const modifiers = z.array(z.string()).default([]).describe("Keys to hold meanwhile: meta, ctrl, alt, shift");
