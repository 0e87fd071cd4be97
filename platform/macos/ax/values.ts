import { type Rect, screenRect } from "../../geometry.ts";
import {
  ax,
  kAXErrorInvalidUIElement,
  kAXValueTypeAXError,
  kAXValueTypeCFRange,
  kAXValueTypeCGPoint,
  kAXValueTypeCGSize,
} from "../bindings/accessibility.ts";
import { cf, decode, type Owner } from "../bindings/core_foundation.ts";
import type { Ref } from "../bindings/library.ts";

/** An AXUIElementRef that something else keeps alive: a `Session`, a handle or the window cache. */
export class Element {
  constructor(readonly ref: Ref) {}

  get pid(): number {
    const pid = new Int32Array(1);
    ax().AXUIElementGetPid(this.ref, pid);
    return pid[0]!;
  }

  equals(other: Element | undefined): boolean {
    return other !== undefined && cf().CFEqual(this.ref, other.ref) !== 0;
  }
}

/** An AXValue of two numbers: x and y, width and height, or a range's location and length in UTF-16 units. */
export class Pair {
  constructor(readonly kind: keyof typeof PAIR_TYPES, readonly first: number, readonly second: number) {}
}

const PAIR_TYPES = { point: kAXValueTypeCGPoint, size: kAXValueTypeCGSize, range: kAXValueTypeCFRange } as const;

/** Stands in a bulk reply where the app answered that the element no longer exists. */
const INVALID = Symbol("invalid element");

export type Settable = string | number | boolean | Pair;

export function encodeValue(owner: Owner, value: Settable): Ref {
  if (typeof value === "string") return owner.string(value);
  if (typeof value === "number") return owner.number(value);
  if (typeof value === "boolean") return value ? cf().kCFBooleanTrue : cf().kCFBooleanFalse;
  const members = [value.first, value.second];
  const struct = value.kind === "range" ? BigInt64Array.from(members, BigInt) : Float64Array.from(members);
  return owner.own(ax().AXValueCreate(PAIR_TYPES[value.kind], struct));
}

/** The elements in it are retained for `owner`. */
export function decodeValue(owner: Owner, ref: Ref, maxStringLength?: number): unknown {
  return decode(ref, {
    maxStringLength,
    other(object, typeId): unknown {
      if (typeId === ax().AXUIElementGetTypeID()) return new Element(owner.retain(object));
      return typeId === ax().AXValueGetTypeID() ? unbox(object) : undefined;
    },
  });
}

function unbox(value: Ref): Pair | typeof INVALID | undefined {
  const type = ax().AXValueGetType(value);
  if (type === kAXValueTypeAXError) {
    const error = new Int32Array(1);
    ax().AXValueGetValue(value, type, error);
    return error[0] === kAXErrorInvalidUIElement ? INVALID : undefined;
  }
  const kind = (["point", "size", "range"] as const).find((name) => PAIR_TYPES[name] === type);
  if (!kind) return undefined;
  const struct = kind === "range" ? new BigInt64Array(2) : new Float64Array(2);
  ax().AXValueGetValue(value, type, struct);
  return new Pair(kind, Number(struct[0]), Number(struct[1]));
}

/** One element's attributes. Apps give any type for any name, so a value of the wrong type reads as absent. */
export class Attributes {
  readonly #values: Map<string, unknown>;

  constructor(names: readonly string[], values: readonly unknown[]) {
    this.#values = new Map(names.map((name, index) => [name, values[index]]));
  }

  /** The element itself is gone, as opposed to one that an attribute points to. */
  get invalid(): boolean {
    return [...this.#values.values()].every((value) => value === INVALID) || this.#values.get("AXRole") === INVALID;
  }

  has(name: string): boolean {
    const value = this.#values.get(name);
    return value !== undefined && value !== INVALID;
  }

  string(name: string): string | undefined {
    const value = this.#values.get(name);
    return typeof value === "string" ? value : undefined;
  }

  number(name: string): number | undefined {
    const value = this.#values.get(name);
    return typeof value === "number" || typeof value === "boolean" ? Number(value) : undefined;
  }

  flag(name: string): boolean | undefined {
    const value = this.number(name);
    return value === undefined ? undefined : value !== 0;
  }

  pair(name: string): Pair | undefined {
    const value = this.#values.get(name);
    return value instanceof Pair ? value : undefined;
  }

  element(name: string): Element | undefined {
    return this.elements(name)[0];
  }

  elements(name: string): Element[] {
    return [this.#values.get(name)].flat().filter((value) => value instanceof Element);
  }

  /** From AXPosition and AXSize, which are in screen points from the main display's top left corner. */
  get bounds(): Rect | undefined {
    const [position, size] = [this.pair("AXPosition"), this.pair("AXSize")];
    if (!position || !size) return undefined;
    const members = [position.first, position.second, size.first, size.second] as const;
    return members.every(Number.isFinite) ? screenRect(...members) : undefined;
  }
}
