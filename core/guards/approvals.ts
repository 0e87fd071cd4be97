/** Requests for the person's approval. They are files, so that every daemon and a later one sees them. */
import { createHmac, randomBytes } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { Deadline } from "../../platform/deadline.ts";
import { DesktopError, invalidArgs } from "../../platform/errors.ts";
import { ifPresent, namesIn, replaceFile } from "../../platform/files.ts";
import type { Call } from "../call.ts";
import { until } from "../conditions/until.ts";
import type { Engine } from "../engine.ts";
import { loadKey } from "../files.ts";
import { RecentMap } from "../recent_map.ts";

const LIFETIME_MS = 30 * 60_000;
const MAX_PENDING = 100;
const POLL_MS = 50;

const approval = z.looseObject({
  version: z.literal(1),
  id: z.string(),
  reason: z.enum(["send", "input", "caller"]),
  status: z.enum(["pending", "approved", "skipped"]),
  summary: z.string(),
  caller: z.string(),
  created_at: z.number(),
  expires_at: z.number(),
  /** Keyed hashes: of the action and its target, and of the text involved. */
  subject: z.string(),
  content: z.string(),
});

export type Approval = z.output<typeof approval>;

export interface Question extends Pick<Approval, "reason" | "summary" | "caller"> {
  subject: unknown;
  content?: unknown;
  /** The text to be typed or sent, for the person to read. It is kept in memory only. */
  preview?: string;
}

export class Approvals {
  readonly previews: RecentMap<string, string> = new RecentMap(MAX_PENDING);
  private readonly folder: string;
  private key?: Uint8Array;

  constructor(private readonly engine: Engine) {
    this.folder = join(engine.userFolder.path, "approvals");
  }

  /** Oldest first. Expired ones are deleted on the way. */
  list(): Approval[] {
    return namesIn(this.folder).filter((name) => name.endsWith(".json"))
      .flatMap((name) => this.find(name.slice(0, -".json".length)) ?? []).sort((a, b) => a.created_at - b.created_at);
  }

  find(id: string): Approval | undefined {
    let found: Approval;
    try {
      found = approval.parse(JSON.parse(Deno.readTextFileSync(this.pathOf(id))));
    } catch {
      return undefined;
    }
    if (found.expires_at > Date.now()) return found;
    this.take(id);
    return undefined;
  }

  get(id: string): Approval {
    const found = this.find(id);
    if (found) return found;
    throw invalidArgs(`No approval ${id} is open: it has been used, has expired, or its target has changed`, {
      suggestion: "agent-desktop approvals list",
      details: { kind: "approval_not_found" },
    });
  }

  save(answered: Approval): void {
    replaceFile(this.pathOf(answered.id), JSON.stringify(answered));
  }

  /** Deletes it. Of several that try, only one is told true, so an approval serves once. */
  take(id: string): boolean {
    return ifPresent(() => (Deno.removeSync(this.pathOf(id)), true)) ?? false;
  }

  /** The approval for exactly this question, if it has been given. Otherwise it is asked for, and the refusal thrown. */
  demand(question: Question): Approval {
    const [subject, content] = [this.digest(question.subject), this.digest(question.content)];
    const open = this.list();
    for (const old of open) if (old.subject === subject && old.content !== content) this.take(old.id);
    const found = open.find((old) => old.subject === subject && old.content === content) ??
      this.ask(question, subject, content, open);
    if (question.preview) this.previews.set(found.id, question.preview);
    if (found.status === "approved") return found;
    throw refusal(found);
  }

  /** Resolves when the person has approved. */
  async wait(call: Call, id: string, deadline: Deadline): Promise<Approval> {
    const first = this.get(id);
    const answered = await until(call, { deadline, pollMs: POLL_MS, once: call.args.timeout === 0 }, () => {
      const now = this.get(id);
      return now.status === "pending" ? undefined : now;
    });
    if (answered?.status === "approved") return answered;
    throw refusal(answered ?? first);
  }

  private ask({ reason, summary, caller }: Question, subject: string, content: string, open: Approval[]): Approval {
    if (open.filter(({ status }) => status === "pending").length >= MAX_PENDING) {
      throw new DesktopError("POLICY_DENIED", `${MAX_PENDING} approvals are waiting already`, {
        suggestion: "agent-desktop approvals list",
      });
    }
    const [id, now] = [`a${randomBytes(4).toString("hex")}`, Date.now()];
    const times = { created_at: now, expires_at: now + LIFETIME_MS };
    const asked: Approval = { version: 1, id, reason, status: "pending", summary, caller, ...times, subject, content };
    this.save(asked);
    const body = `${summary}\nAnswer in the console, or with: agent-desktop approvals approve ${id}`;
    this.engine.platform.notifications.post("An agent asks for your approval", body, Deadline.after(5000)).catch(
      () => {},
    );
    return asked;
  }

  private digest(value: unknown): string {
    this.key ??= loadKey(join(this.engine.userFolder.path, "approvals.key"));
    return createHmac("sha256", this.key).update(JSON.stringify(value ?? null)).digest("base64url");
  }

  private pathOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}

function refusal({ id, reason, status, summary, expires_at }: Approval): DesktopError {
  const details = { approval_id: id, reason, summary, expires_at };
  if (status === "skipped") {
    return new DesktopError("POLICY_DENIED", `The person declined this: ${summary}`, {
      suggestion: "Do not repeat it; ask the person what they want",
      details: { kind: "approval_skipped", ...details, retryable: false },
    });
  }
  return new DesktopError(
    reason === "caller" ? "CALLER_NOT_APPROVED" : "APPROVAL_REQUIRED",
    `The person must approve this first: ${summary}`,
    {
      suggestion: `agent-desktop approvals wait ${id}, then repeat the call`,
      details,
    },
  );
}
