import type { Deadline } from "../../deadline.ts";
import type { Rect } from "../../geometry.ts";
import { isDBusError, type MethodCall, PROPERTIES, type Properties, type Variant } from "../dbus/mod.ts";
import type { App } from "./app.ts";
import { COORD_TYPE, NULL_PATH, type Reference, type StateBits } from "./bindings/constants.ts";

// deno-fmt-ignore
export type Interface =
  | "Accessible" | "Action" | "Application" | "Cache" | "Collection" | "Component" | "EditableText" | "Hyperlink"
  | "Hypertext" | "Document" | "Selection" | "Table" | "Text" | "Value";

export type Method = `${Interface}.${string}`;

/** For `.catch()`: undefined where the app refuses or the element is gone. Running out of time is thrown on. */
export function refused(thrown: unknown): undefined {
  if (!isDBusError(thrown)) throw thrown;
  return undefined;
}

/** No screen is this far away: toolkits put what has no place at the most negative integer. */
const NOWHERE = -(2 ** 30);

const names = new Map<Method, [owner: string, member: string]>();

function namesOf(method: Method): [owner: string, member: string] {
  if (!names.has(method)) names.set(method, `org.a11y.atspi.${method}`.split(/\.(?=\w+$)/) as [string, string]);
  return names.get(method)!;
}

const first = <T>(values: [T]): T => values[0];
const unwrapped = <T>(values: [Variant<T>]): T => values[0].value;

/** One remote object. Every method is a fresh call, and calls that are started together are pipelined. */
export class Accessible {
  constructor(readonly app: App, readonly path: string) {}

  get key(): string {
    return this.app.busName + this.path;
  }

  request(method: Method, signature?: string, args?: readonly unknown[], returns?: string): MethodCall {
    const [owner, member] = namesOf(method);
    return { destination: this.app.busName, path: this.path, interface: owner, member, signature, args, returns };
  }

  /** The reply's only value, whose signature is `returns`. */
  get<T>(
    method: Method,
    returns: string,
    deadline: Deadline,
    signature?: string,
    ...args: unknown[]
  ): Promise<T> {
    return this.app.connection.call<[T]>(this.request(method, signature, args, returns), deadline).then(first);
  }

  property<T>(name: Method, deadline: Deadline): Promise<T> {
    return this.properties<Variant<T>>("Get", "ss", "v", namesOf(name), deadline).then(unwrapped);
  }

  allProperties(owner: Interface, deadline: Deadline): Promise<Properties> {
    return this.properties<Properties>("GetAll", "s", "a{sv}", [`org.a11y.atspi.${owner}`], deadline).then(first);
  }

  /** The object that a method's reply refers to. */
  async follow(
    method: Method,
    deadline: Deadline,
    signature?: string,
    ...args: unknown[]
  ): Promise<Accessible | undefined> {
    return this.resolve(await this.get<Reference>(method, "(so)", deadline, signature, ...args));
  }

  resolve([busName, path]: Reference): Accessible | undefined {
    return path === NULL_PATH ? undefined : new Accessible(this.app.neighbour(busName), path);
  }

  resolveAll(references: readonly Reference[]): Accessible[] {
    return references.flatMap((reference) => this.resolve(reference) ?? []);
  }

  name(deadline: Deadline): Promise<string> {
    return this.property("Accessible.Name", deadline);
  }

  role(deadline: Deadline): Promise<number> {
    return this.get("Accessible.GetRole", "u", deadline);
  }

  states(deadline: Deadline): Promise<StateBits> {
    return this.get("Accessible.GetState", "au", deadline);
  }

  /** Never call it on what manages its descendants: a spreadsheet has two billion. */
  async children(deadline: Deadline): Promise<Accessible[]> {
    return this.resolveAll(await this.get("Accessible.GetChildren", "a(so)", deadline));
  }

  /** The targets of a `RELATION`. */
  async related(relation: number, deadline: Deadline): Promise<Accessible[]> {
    const relations = await this.get<[number, Reference[]][]>("Accessible.GetRelationSet", "a(ua(so))", deadline)
      .catch(refused);
    return this.resolveAll(relations?.find(([type]) => type === relation)?.[1] ?? []);
  }

  attributes(deadline: Deadline): Promise<Map<string, string>> {
    return this.get("Accessible.GetAttributes", "a{ss}", deadline);
  }

  interfaces(deadline: Deadline): Promise<string[]> {
    return this.get("Accessible.GetInterfaces", "as", deadline);
  }

  /** In the toolkit's own units and from its own origin. Undefined when it has no place. */
  async extents(deadline: Deadline): Promise<Rect<"window"> | undefined> {
    const [x, y, width, height] = await this
      .get<[number, number, number, number]>("Component.GetExtents", "(iiii)", deadline, "u", this.coordinateType)
      .catch(refused) ?? [0, 0, -1, -1];
    return width < 0 || x < NOWHERE ? undefined : { space: "window", x, y, width, height };
  }

  get coordinateType(): number {
    return COORD_TYPE[this.app.quirks.coordinates];
  }

  private properties<T>(
    member: string,
    signature: string,
    returns: string,
    args: string[],
    deadline: Deadline,
  ): Promise<[T]> {
    const { app, path } = this;

    const request = { destination: app.busName, path, interface: PROPERTIES, member, signature, args, returns };
    return app.connection.call<[T]>(request, deadline);
  }
}

export function implementsInterface(interfaces: readonly string[], name: Interface): boolean {
  return interfaces.includes(`org.a11y.atspi.${name}`);
}
