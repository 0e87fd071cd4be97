import type { Globals } from "../../core/args.ts";
import { callDaemon } from "../../core/daemon/client.ts";
import type { Answer, Request } from "../../core/daemon/protocol.ts";
import { errorOf } from "../../core/envelope.ts";
import type { DoorContext } from "../door_command.ts";

/** The daemon as one task sees it. The task has an agent id of its own, by which the ledger tells its rows apart. */
export class Desk {
  readonly agentId: string = `run-${crypto.randomUUID().slice(0, 8)}`;
  readonly #globals: Globals;

  constructor(private readonly context: DoorContext) {
    this.#globals = { ...context.globals, output: undefined, agent_id: this.agentId };
  }

  /** As the agent. That the task was started at a terminal gives its calls none of the person's authority. */
  send(request: Request, signal?: AbortSignal): Promise<Answer> {
    return this.#call(request, false, signal);
  }

  /** The `data` of a call that the task cannot do without. */
  async need<Data>(command: string, args: Request["args"], signal?: AbortSignal): Promise<Data> {
    const { envelope } = await this.send({ command, args }, signal);
    if (!envelope.ok) throw errorOf(envelope.error);
    return envelope.data as Data;
  }

  async requireGrant(signal: AbortSignal): Promise<void> {
    await this.need("policy check", { capability: "model" }, signal);
  }

  /** Passes on what the person answered at the terminal. */
  async decide(id: unknown, approved: boolean): Promise<void> {
    const request = { command: approved ? "approvals approve" : "approvals skip", args: { id } };
    const { envelope } = await this.#call(request, this.context.origin.byPerson === true);
    if (!envelope.ok) throw errorOf(envelope.error);
  }

  #call(request: Request, byPerson: boolean, signal?: AbortSignal): Promise<Answer> {
    const { link, origin } = this.context;
    const message = {
      origin: { ...origin, door: "run", label: "run", byPerson } as const,
      request: { ...request, globals: this.#globals },
      text: true,
    };
    return callDaemon(link, message, { signal });
  }
}
