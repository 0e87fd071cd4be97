import type { Deadline } from "../deadline.ts";
import { DesktopError, elementGone } from "../errors.ts";
import { ProtocolError } from "./failures.ts";
import { type Agent, AGENT_SOURCE } from "./injected/source.ts";
import type { Guarded } from "./injected/types.ts";
import type { Page } from "./page.ts";

/** An element, by the id that the script in its frame gave it. */
export interface Owner {
  world: World;
  id: number;
}

interface Evaluation {
  result: { value?: string; objectId?: string };
  exceptionDetails?: { exception?: { value?: unknown; description?: string } };
}

interface ProtocolNode {
  frameId?: string;
  shadowRoots?: { backendNodeId: number; shadowRootType: string }[];
}

// One JSON string crosses the connection several times faster than the same data as a protocol value.
const CALL = "function (method, args) { return JSON.stringify(this[method](...args)); }";

/** Our script in one document. It ends with that document, and every element that it named ends with it. */
export class World {
  /** Makes element keys unique across documents, and across daemons. */
  readonly token: string = crypto.randomUUID().slice(0, 13);
  #ended = false;

  private constructor(
    readonly page: Page,
    readonly sessionId: string,
    /** The frame's element in the document around it. */
    readonly owner: Owner | undefined,
    private readonly contextId: number,
    private readonly agentId: string,
  ) {}

  static async install(
    page: Page,
    { frameId, sessionId, owner }: { frameId: string; sessionId: string; owner?: Owner },
    deadline: Deadline,
  ): Promise<World> {
    const { executionContextId: contextId } = await page.send<{ executionContextId: number }>(
      "Page.createIsolatedWorld",
      { frameId, worldName: "agent-desktop" },
      deadline,
      sessionId,
    );
    const evaluation = { expression: AGENT_SOURCE, contextId };
    const { objectId } = resultOf(await page.send<Evaluation>("Runtime.evaluate", evaluation, deadline, sessionId));
    return new World(page, sessionId, owner, contextId, objectId!);
  }

  get alive(): boolean {
    return !this.#ended && (this.owner?.world.alive ?? true);
  }

  end(): void {
    this.#ended = true;
  }

  send<Result = unknown>(method: string, params: object, deadline: Deadline): Promise<Result> {
    return this.page.send<Result>(method, params, deadline, this.sessionId);
  }

  async call<Method extends keyof Agent>(
    deadline: Deadline,
    method: Method,
    ...args: Parameters<Agent[Method]>
  ): Promise<ReturnType<Agent[Method]>> {
    // Only a script's own click needs a gesture, and granting one to reads would let pages open popups.
    const options = { userGesture: method === "activate" };
    const { value } = await this.#invoke(CALL, [{ value: method }, { value: args }], deadline, options);
    return value === undefined ? undefined as ReturnType<Agent[Method]> : JSON.parse(value);
  }

  /** Calls a protocol method that takes the element as `objectId`. */
  async sendFor<Result>(id: number, method: string, params: object, deadline: Deadline): Promise<Result> {
    const { objectId } = await this.#invoke("function (id) { return this.nodeOf(id); }", [{ value: id }], deadline);
    try {
      return await this.send<Result>(method, { ...params, objectId }, deadline);
    } finally {
      this.page.connection.send("Runtime.releaseObject", { objectId }, this.sessionId).catch(() => {});
    }
  }

  /** The script in the document of a frame's element. */
  async inner(id: number, deadline: Deadline): Promise<World | undefined> {
    const { node } = await this.sendFor<{ node: ProtocolNode }>(id, "DOM.describeNode", {}, deadline);
    return node.frameId ? await this.page.world(deadline, node.frameId, { world: this, id }) : undefined;
  }

  /** Hands the script the element's closed shadow root. False when it has none. */
  async unseal(id: number, deadline: Deadline): Promise<boolean> {
    const { node } = await this.sendFor<{ node: ProtocolNode }>(id, "DOM.describeNode", { pierce: true }, deadline);
    const backendNodeId = node.shadowRoots?.find((root) => root.shadowRootType === "closed")?.backendNodeId;
    const resolved = backendNodeId === undefined ? undefined : await this.send<{ object: { objectId: string } }>(
      "DOM.resolveNode",
      { backendNodeId, executionContextId: this.contextId },
      deadline,
    );
    const root = { objectId: resolved?.object.objectId };
    await this.#invoke("function (id, root) { this.unseal(id, root); }", [{ value: id }, root], deadline);
    return resolved !== undefined;
  }

  nextChange(): Promise<unknown> {
    return this.#post("nextChange");
  }

  /** A page that the click sent elsewhere took it. */
  unguard(): Promise<Guarded> {
    return this.#post("unguard").then(({ result }) => result.value ?? {}, () => ({}));
  }

  /** Runs whenever the page gets to it, which a dialog can put off for long. */
  #post(method: "nextChange" | "unguard"): Promise<{ result: { value?: Guarded } }> {
    const call = { objectId: this.agentId, functionDeclaration: `function () { return this.${method}(); }` };
    return this.page.connection.send(
      "Runtime.callFunctionOn",
      { ...call, awaitPromise: true, returnByValue: true },
      this.sessionId,
    );
  }

  async #invoke(source: string, args: object[], deadline: Deadline, options = {}): Promise<Evaluation["result"]> {
    if (!this.alive) throw elementGone("its page was replaced");
    const call = { objectId: this.agentId, functionDeclaration: source, arguments: args, ...options };
    try {
      return resultOf(await this.send<Evaluation>("Runtime.callFunctionOn", call, deadline));
    } catch (thrown) {
      if (!(thrown instanceof ProtocolError)) throw thrown;
      this.end();
      throw elementGone("its page was replaced", thrown.reason);
    }
  }
}

function resultOf({ result, exceptionDetails }: Evaluation): Evaluation["result"] {
  if (!exceptionDetails) return result;
  if (exceptionDetails.exception?.value === "gone") throw elementGone("it was removed from the page");
  throw new DesktopError("ACTION_FAILED", "The page refused the operation", {
    platformDetail: exceptionDetails.exception?.description?.split("\n")[0],
  });
}
