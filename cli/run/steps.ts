import type { ReadData } from "../../core/commands/observe/read.ts";
import type { Answer, Request } from "../../core/daemon/protocol.ts";
import { errorOf } from "../../core/envelope.ts";
import { quote } from "../../core/render.ts";
import { DesktopError, hasCode } from "../../platform/errors.ts";
import { refusal, toolResult } from "../mcp/results.ts";
import { isChange } from "../mcp/tools.ts";
import type { RunArgs } from "./commands.ts";
import type { Desk } from "./desk.ts";
import { Listed } from "./listed.ts";
import type { ToolCall } from "./model.ts";
import { askPerson, say } from "./terminal.ts";
import { requestFor } from "./tools.ts";

export interface StepResult {
  text: string;
  failed: boolean;
  /** The window of which it holds a whole list, which a later one makes obsolete. */
  viewOf?: string;
  /** A PNG in base64. */
  picture?: string;
}

interface Shown {
  text?: string;
  snapshot_id?: string;
}

/** A window with fewer elements and less text than this has little to read. */
const [SPARSE_ELEMENTS, SPARSE_CHARS] = [3, 500];
const PICTURE_SIDE = 640;
const FOR_THE_PERSON = ["APPROVAL_REQUIRED", "CALLER_NOT_APPROVED", "PAUSED"];

function resultOf(request: Request, answer: Answer): StepResult {
  const { content, isError } = toolResult(request, answer);
  return { text: content.flatMap((block) => block.type === "text" ? [block.text] : []).join("\n"), failed: isError };
}

/** Carries out the model's calls, one at a time and within what the person allowed. */
export class Steps {
  readonly #listed = new Listed();
  #mayLook: boolean;

  constructor(
    private readonly desk: Desk,
    private readonly args: RunArgs,
    /** Someone is at the terminal to be asked. */
    private readonly attended: boolean,
    private readonly signal: AbortSignal,
  ) {
    this.#mayLook = args.allow_look === true;
  }

  async take(call: ToolCall, step: number): Promise<StepResult> {
    let request: Request, wording: string;
    try {
      [request, wording] = this.#resolve(requestFor(call));
    } catch (thrown) {
      if (!hasCode(thrown, "INVALID_ARGS")) throw thrown;
      say(`${step}. refused a malformed call: ${quote(thrown.message)}`);
      return resultOf({ command: call.name }, refusal(call.name, thrown));
    }
    const acts = isChange(request) && !(request.command === "menu" && request.args?.path === undefined);
    if (!acts || this.args.yes) say(`${step}. ${wording}`);
    else if (!await askPerson(`${step}. ${wording}?`, this.signal)) throw declined(wording);
    if (request.command === "read") return await this.view(request.args);

    const answer = await this.#sendApproved(request);
    const { envelope } = answer;
    const data = (envelope.ok ? envelope.data : envelope.error.details ?? {}) as { changes?: Shown };
    if (acts) say(`   ${envelope.ok ? "sent" : envelope.error.code}`);
    this.#note(data.changes);
    const result = resultOf(request, answer);
    if (request.command !== "launch" || !envelope.ok) return result;
    const view = await this.view({});
    return { ...view, text: `${result.text}\n${view.text}` };
  }

  /** Reads a window, which becomes the one in hand. */
  async view(args: Request["args"]): Promise<StepResult> {
    const request = { command: "read", args };
    const answer = await this.#sendApproved(request);
    const [{ envelope }, result] = [answer, resultOf(request, answer)];
    if (!envelope.ok) {
      const { kind, window_id } = envelope.error.details ?? {};
      if (kind !== "window_without_accessibility_element") return result;
      this.#listed.leaveWindow();
      return { ...result, picture: await this.#look(window_id) };
    }
    const data = envelope.data as ReadData;
    this.#listed.leaveWindow();
    this.#note(data);
    const little = this.#listed.size < SPARSE_ELEMENTS && result.text.length < SPARSE_CHARS;
    return { ...result, viewOf: data.window.id, picture: little ? await this.#look(data.window.id) : undefined };
  }

  async #look(window_id: unknown): Promise<string | undefined> {
    if (!this.#mayLook) return undefined;
    const request = { command: "look", args: { window_id, max_size: PICTURE_SIDE } };
    const { envelope } = await this.desk.send(request, this.signal);
    if (!envelope.ok) return undefined;
    this.#mayLook = false;
    say("   little to read, so one small picture is sent");
    return (envelope.data as { data: string }).data;
  }

  #note({ text, snapshot_id }: Shown = {}): void {
    if (text && snapshot_id) this.#listed.note(text, snapshot_id);
  }

  /** The request with its element's ref, and how to put it to the person. */
  #resolve({ command, args: { ref_id: target, ...rest } = {} }: Request): [Request, string] {
    const element = target === undefined ? undefined : this.#listed.find(target);
    const values = element?.secure
      ? []
      : Object.values(rest).map((value) => quote(typeof value === "string" ? value : JSON.stringify(value)));
    const wording = [command, element?.role, element?.name, ...values].filter((word) => word).join(" ");
    return [{ command, args: element ? { ...rest, ref_id: element.ref } : rest }, wording];
  }

  /** What the policy wants approved is put to the person even with `--yes`. What only they can mend ends the task. */
  async #sendApproved(request: Request): Promise<Answer> {
    for (;;) {
      const answer = await this.desk.send(request, this.signal);
      if (answer.envelope.ok || !FOR_THE_PERSON.includes(answer.envelope.error.code)) return answer;
      const { error } = answer.envelope;
      if (error.code !== "APPROVAL_REQUIRED" || !this.attended) throw errorOf(error);
      const { approval_id: id, summary } = error.details ?? {};
      const approved = await askPerson(`   This needs your approval: ${quote(String(summary))}. Approve?`, this.signal);
      await this.desk.decide(id, approved);
      if (!approved) throw declined(request.command);
    }
  }
}

/** A no ends the task, since a model would only look for another way to the same end. */
function declined(what: string): DesktopError {
  return new DesktopError("POLICY_DENIED", `You declined: ${what}`, {
    details: { kind: "declined", retryable: false },
  });
}
