/** Running a command on a private desktop. */
import { Buffer } from "node:buffer";
import type { Deadline } from "../../deadline.ts";
import { desktopEnv, type DesktopRecord, type ExecRequest, type ExecResult } from "../../desktops.ts";
import { DesktopError } from "../../errors.ts";
import { findProgram, startProgram } from "../programs.ts";

const MAX_OUTPUT_BYTES = 1 << 20;

/** A program that the command left running keeps its pipes open, so their end is awaited only this long. */
const DRAIN_MS = 250;

function start(desktop: DesktopRecord, request: ExecRequest, output?: "piped"): Deno.ChildProcess {
  const [command = "", ...args] = request.command;
  const env = { ...desktopEnv(request.baseEnv, desktop), ...request.env };
  const path = findProgram(command, env, request.cwd);
  if (!path) {
    throw new DesktopError("APP_NOT_FOUND", `No program is called ${JSON.stringify(command)}`, {
      suggestion: `Give each word as its own argument: agent-desktop desktop exec ${desktop.name} -- sh -c 'COMMAND'`,
      delivery: "not_delivered",
    });
  }
  return startProgram(path, args, { env, cwd: request.cwd, output });
}

class Capture {
  private readonly chunks: Uint8Array[] = [];
  private size = 0;
  readonly ended: Promise<void>;

  constructor(stream: ReadableStream<Uint8Array>) {
    this.ended = stream.pipeTo(
      new WritableStream({
        write: (chunk) => {
          if (this.size < MAX_OUTPUT_BYTES) this.chunks.push(chunk);
          this.size += chunk.length;
        },
      }),
    );
  }

  get text(): string {
    return Buffer.concat(this.chunks).toString("utf8", 0, MAX_OUTPUT_BYTES);
  }

  get truncated(): boolean {
    return this.size > MAX_OUTPUT_BYTES;
  }
}

export function spawn(desktop: DesktopRecord, request: ExecRequest): number {
  const child = start(desktop, request);
  child.unref();
  return child.pid;
}

export async function exec(desktop: DesktopRecord, request: ExecRequest, deadline: Deadline): Promise<ExecResult> {
  const child = start(desktop, request, "piped");
  const stdout = new Capture(child.stdout);
  const stderr = new Capture(child.stderr);
  try {
    const { code } = await deadline.race(child.status, `running ${JSON.stringify(request.command[0])}`);
    await deadline.within(DRAIN_MS).race(Promise.all([stdout.ended, stderr.ended]), "reading").catch(() => {});
    return {
      exitCode: code,
      stdout: stdout.text,
      stderr: stderr.text,
      truncated: stdout.truncated || stderr.truncated,
    };
  } catch (thrown) {
    Deno.kill(-child.pid, "SIGKILL");
    await child.status;
    throw DesktopError.from(thrown).with({
      delivery: "delivered_unverified",
      suggestion: "It was killed. Start an app that keeps running with --detach, or allow more time with --timeout-ms",
      details: { stdout: stdout.text, stderr: stderr.text },
    });
  }
}
