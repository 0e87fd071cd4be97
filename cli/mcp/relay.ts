import { callDaemon } from "../../core/daemon/client.ts";
import type { Answer, Origin, Request } from "../../core/daemon/protocol.ts";
import type { DoorContext } from "../door_command.ts";
import { Queue } from "./queue.ts";
import { cancelledBeforeSending, outcomeOf, refusal, textOf } from "./results.ts";
import { isChange } from "./tools.ts";

const MAX_CONCURRENT_CALLS = 8;
const MAX_NOTES = 16;

export interface Sender extends Pick<Origin, "label" | "byPerson"> {
  signal: AbortSignal;
}

/** Carries one server's calls to the daemon: changes one at a time and in order, with reads beside them. */
export class Relay {
  readonly #changes = new Queue(1);
  readonly #calls = new Queue(MAX_CONCURRENT_CALLS);
  #notes: Promise<string>[] = [];

  constructor(private readonly context: DoorContext) {}

  send(request: Request, { signal, ...who }: Sender): Promise<Answer> {
    const { link, origin, globals } = this.context;
    const message = {
      origin: { ...origin, ...who },
      request: { ...request, globals },
      text: globals.output !== "json",
    };
    const call = (): Promise<Answer | undefined> =>
      this.#calls.run(signal, () => callDaemon(link, message, { signal }));
    const changes = isChange(request);
    const answered = (changes ? this.#changes.run(signal, call) : call())
      .then((answer) => answer ?? refusal(request.command, cancelledBeforeSending()));
    if (!changes) return answered;
    const note = (): void => this.#note(request, answered);
    signal.addEventListener("abort", note);
    return answered.finally(() => signal.removeEventListener("abort", note));
  }

  #note({ command }: Request, answered: Promise<Answer>): void {
    const note = answered.then((answer) =>
      `The cancelled ${command} had this outcome: ${outcomeOf(answer.envelope)}\n${textOf(answer)}`
    );
    this.#notes = [...this.#notes, note].slice(-MAX_NOTES);
  }

  /** What became of cancelled changes. The protocol forbids answering those, so the next result carries this. */
  takeNotes(): Promise<string[]> {
    return Promise.all(this.#notes.splice(0));
  }
}
