import type { AtomName } from "./bindings/atoms.ts";
import { GetProperty } from "./bindings/xproto.ts";
import type { Connection } from "./connection.ts";

/** Empty when the property or the window is missing. */
export async function wordsOf(x: Connection, window: number, name: AtomName): Promise<number[]> {
  return (await x.ask(GetProperty(window, x.atoms[name])))?.words ?? [];
}

/** Empty when the property or the window is missing. */
export async function textOf(x: Connection, window: number, name: AtomName): Promise<string> {
  const property = await x.ask(GetProperty(window, x.atoms[name]));
  return new TextDecoder(property?.type === x.atoms.UTF8_STRING ? "utf-8" : "latin1").decode(property?.bytes);
}
