/**
 * The record of every change: numbered files of JSON lines. Each line ends in a checksum that also covers the line
 * before it, so that a changed, lost or reordered line shows. A file's header names the last checksum of the file before.
 */
import { createHash } from "node:crypto";
import { join } from "node:path";
import { Deadline } from "../../platform/deadline.ts";
import { ifPresent, lockFile, namesIn, writeFailure } from "../../platform/files.ts";
import type { Engine } from "../engine.ts";

export const LEDGER_VERSION = 1;
export const SEGMENT_BYTES = 1024 * 1024;
export const KEPT_SEGMENTS = 4;
const SUM_CHARS = 16;
const LOCK_LIMIT_MS = 5000;
const SEALED = new RegExp(`,"sum":"([0-9a-f]{${SUM_CHARS}})"\\}$`);
const TAIL_BYTES = SUM_CHARS + ',"sum":""}\n'.length;

export interface Damage {
  file: string;
  line: number;
  problem: string;
}

function sumOf(previous: string, body: string): string {
  return createHash("sha256").update(previous + body).digest("hex").slice(0, SUM_CHARS);
}

/** The line with its checksum, and that checksum. */
export function seal(entry: object, previous: string): [line: string, sum: string] {
  const body = JSON.stringify(entry).slice(0, -1);
  const sum = sumOf(previous, body);
  return [`${body},"sum":"${sum}"}\n`, sum];
}

function sumIn(line = ""): string {
  return SEALED.exec(line)?.[1] ?? "";
}

function tailOf(file: Deno.FsFile, size: number): string {
  const bytes = new Uint8Array(Math.min(size, TAIL_BYTES));
  file.seekSync(size - bytes.length, Deno.SeekMode.Start);
  file.readSync(bytes);
  return new TextDecoder().decode(bytes);
}

export class Ledger {
  readonly folder: string;

  constructor(private readonly engine: Pick<Engine, "stateRoot">) {
    this.folder = join(engine.stateRoot.path, "ledger");
  }

  /** Oldest first. */
  segments(): string[] {
    return namesIn(this.folder).filter((name) => /^\d{8}\.jsonl$/.test(name)).sort();
  }

  /** With `durable`, it is on the disk when this resolves. A failed write leaves nothing behind. */
  async append(entry: object, durable: boolean): Promise<void> {
    const root = this.engine.stateRoot.open();
    try {
      using _lock = await lockFile(join(root, "ledger.lock"), "exclusive", Deadline.after(LOCK_LIMIT_MS));
      const names = this.segments();
      if (names.length === 0) Deno.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const last = names.at(-1);
      const isFull = last === undefined || Deno.statSync(join(this.folder, last)).size >= SEGMENT_BYTES;
      const name = isFull ? `${String(parseInt(last ?? "0") + 1).padStart(8, "0")}.jsonl` : last;
      using file = Deno.openSync(join(this.folder, name), { create: true, read: true, write: true, mode: 0o600 });
      this.writeTo(file, entry, isFull ? last : names.at(-2));
      if (durable) await file.syncData();
      if (isFull) { for (const old of names.slice(0, 1 - KEPT_SEGMENTS)) Deno.removeSync(join(this.folder, old)); }
    } catch (cause) {
      throw writeFailure(this.folder, cause).with({ details: { kind: "ledger_unwritable" } });
    }
  }

  /** The entries that can be read, newest first. */
  *newestFirst(): Generator<Record<string, unknown>> {
    for (const name of this.segments().reverse()) {
      for (const line of this.linesOf(name).reverse()) {
        try {
          yield JSON.parse(line) ?? {};
        } catch {
          // `verify` reports it.
        }
      }
    }
  }

  verify(): { lines: number; damage: Damage[] } {
    const damage: Damage[] = [];
    let count = 0;
    let previous = "";
    this.segments().forEach((file, position) => {
      const lines = this.linesOf(file);
      if (position > 0 && lines.length > 0 && !lines[0]!.includes(`"after":"${previous}"`)) {
        damage.push({ file, line: 1, problem: "the file before it is missing or has lost its end" });
      }
      previous = "";
      lines.forEach((line, index) => {
        const sum = sumIn(line);
        const problem = sum === ""
          ? "it is cut short or is not an entry"
          : sum !== sumOf(previous, line.replace(SEALED, "")) && "it, or the line before it, was changed or removed";
        if (problem) damage.push({ file, line: index + 1, problem });
        previous = sum;
        count++;
      });
    });
    return { lines: count, damage };
  }

  private writeTo(file: Deno.FsFile, entry: object, fileBefore: string | undefined): void {
    const { size } = file.statSync();
    const tail = tailOf(file, size);
    const [opening, previous] = size === 0
      ? seal(
        { type: "header", version: LEDGER_VERSION, after: fileBefore && sumIn(this.linesOf(fileBefore).at(-1)) },
        "",
      )
      : [tail.endsWith("\n") ? "" : "\n", sumIn(tail.trimEnd())];
    const bytes = new TextEncoder().encode(opening + seal(entry, previous)[0]);
    try {
      for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
    } catch (error) {
      file.truncateSync(size);
      throw error;
    }
  }

  private linesOf(name: string): string[] {
    return (ifPresent(() => Deno.readTextFileSync(join(this.folder, name))) ?? "").split("\n").filter(Boolean);
  }
}
