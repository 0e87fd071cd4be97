/**
 * A request is a line of JSON: the caller's pid, how often it has turned its run loop, a name and the arguments.
 * A reply is a line of tagged words, which wire.c turns into CoreFoundation objects.
 */
import { Buffer } from "node:buffer";
import type { Json } from "../../../support/cli.ts";

export const KIND = { element: 0, value: 1, observer: 2, object: 3 };

export class Remote {
  constructor(readonly kind: number, readonly id: number, readonly first = 0, readonly second = 0) {}
}

export const point = (x: number, y: number) => new Remote(KIND.value, 1, x, y);
export const size = (width: number, height: number) => new Remote(KIND.value, 2, width, height);
export const range = (location: number, length: number) => new Remote(KIND.value, 4, location, length);
export const boxedError = (code: number) => new Remote(KIND.value, 5, code);

export const AXError = {
  failure: -25200,
  illegalArgument: -25201,
  invalidUIElement: -25202,
  cannotComplete: -25204,
  attributeUnsupported: -25205,
  actionUnsupported: -25206,
  notificationUnsupported: -25207,
  apiDisabled: -25211,
};

export function parseRequest(line: string): [pid: number, turns: number, name: string, ...args: Json[]] {
  return JSON.parse(line, (_, value) => typeof value?.hex === "string" ? Buffer.from(value.hex, "hex") : value);
}

export function encode(value: Json): string {
  const counted = (tag: string, words: (string | number)[]) => [tag + words.length, ...words].join(" ");
  const units = (text: string) => text.split("").map((unit) => unit.charCodeAt(0));
  if (value === undefined || value === null) return "-";
  if (typeof value === "boolean") return value ? "t" : "f";
  if (typeof value === "number") return `n${value}`;
  if (typeof value === "string") return counted("s", units(value));
  if (value instanceof Date) return `w${(value.getTime() - Date.UTC(2001, 0)) / 1000}`;
  if (value instanceof URL) return counted("u", units(value.href));
  if (value instanceof Uint8Array) return counted("b", [...value]);
  if (value instanceof Remote) return `o${value.kind} ${value.id} ${value.first} ${value.second}`;
  if (Array.isArray(value)) return counted("a", value.map(encode));
  if (value.remote) return encode(value.remote);
  const entries = Object.entries(value).filter(([, member]) => member !== undefined);
  return counted("d", entries.map(([key, member]) => `${encode(key)} ${encode(member)}`));
}
