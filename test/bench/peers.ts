import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Json, Program, type Sandbox } from "../support/mod.ts";

export const PEER_PACKAGES = ["@crowecawcaw/xa11y@0.15.4", "@trycua/cua-driver@0.37.0"];

/** A peer's call is stopped here, and its time then counts as this much. */
export const CAP_MS = 15_000;

const CACHE = join(homedir(), ".cache", "agent-desktop-test", "peers");

const NO_TELEMETRY = {
  CUA_TELEMETRY_ENABLED: "false",
  CUA_DRIVER_RS_TELEMETRY_ENABLED: "false",
  CUA_DRIVER_RS_UPDATE_CHECK: "false",
  DO_NOT_TRACK: "1",
};

export type PeerName = "xa11y" | "cua-driver" | "C walk";

export interface PeerNode {
  role: string;
  name?: string;
  description?: string;
  children?: PeerNode[];
  /** These three come from the C walk alone. */
  showing?: number;
  visible?: number;
  box?: [x: number, y: number, width: number, height: number];
}

export interface PeerReply {
  ms: number;
  capped?: boolean;
  error?: string;
  tree?: PeerNode;
  /** What it would hand to a model. */
  text?: string;
  truncated?: boolean;
}

async function succeeds(...command: string[]): Promise<boolean> {
  return (await new Program(command, { env: Deno.env.toObject() }).finish()).exit === 0;
}

/** Installs the peers outside the checkout, builds the C walk, and gives each one's command line without the pid. */
export async function preparePeers(sandbox: Sandbox): Promise<Record<PeerName, string[]>> {
  const installed = join(CACHE, PEER_PACKAGES.join("+").replaceAll("/", "-"));
  if (!existsSync(installed)) {
    Deno.mkdirSync(CACHE, { recursive: true });
    if (!await succeeds("npm", "install", "--prefix", CACHE, "--ignore-scripts", "--no-audit", ...PEER_PACKAGES)) {
      throw new Error(`Could not install ${PEER_PACKAGES.join(" and ")}`);
    }
    Deno.writeTextFileSync(installed, "");
  }
  const flags = (await sandbox.output("pkg-config", "--cflags", "--libs", "atspi-2", "gobject-2.0")).split(" ");
  await sandbox.output("cc", "-O2", "-o", "walk", join(import.meta.dirname!, "walk.c"), ...flags);
  const offline = await succeeds("unshare", "-n", "true") ? ["unshare", "-n"] : [];
  const node = (name: string): string[] => [...offline, "node", join(import.meta.dirname!, "peer.mjs"), name, CACHE];
  return { "xa11y": node("xa11y"), "cua-driver": node("cua-driver"), "C walk": [sandbox.path("walk")] };
}

/** A peer's process, attached to one app. It times its own calls. */
export class Peer implements AsyncDisposable {
  readonly #program: Program;
  readonly #lines: AsyncIterator<string>;

  constructor(sandbox: Sandbox, command: readonly string[], pid: number) {
    this.#program = sandbox.spawn([...command, String(pid)], { env: NO_TELEMETRY, keepStdin: true });
    this.#lines = createInterface({ input: this.#program.child.stdout! })[Symbol.asyncIterator]();
  }

  /** After a reply that is `capped`, the peer is gone. */
  async ask(request: Json = {}, capMs = CAP_MS): Promise<PeerReply> {
    const START_UP_MS = 2000;
    let capped = false;
    const timer = setTimeout(() => {
      capped = true;
      this.#program.kill();
    }, capMs + START_UP_MS);
    this.#program.child.stdin!.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await this.#lines.next();
    clearTimeout(timer);
    if (capped) return { ms: capMs, capped };
    return { ms: NaN, ...(done ? { error: `It ended: ${this.#program.stderr.slice(-200)}` } : JSON.parse(value)) };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#program[Symbol.asyncDispose]();
  }
}
