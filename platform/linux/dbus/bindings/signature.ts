import { invalidArgs } from "../../../errors.ts";
import { cString } from "../../bindings/library.ts";
import { libdbus } from "./libdbus.ts";

export interface Type {
  /** The signature's character, with `r` for a struct and `e` for a dict entry, as libdbus has them. */
  code: string;
  members: Type[];
  /** The whole type's signature, as a C string. */
  text: Uint8Array<ArrayBuffer>;
}

const MAX_REMEMBERED = 512;
const parsed = new Map<string, Type[]>();

export function parseSignature(signature: string): Type[] {
  let types = parsed.get(signature);
  if (types) return types;
  if (signature.includes("\0") || !libdbus().dbus_signature_validate(cString(signature), null)) {
    throw invalidArgs(`${JSON.stringify(signature)} is not a D-Bus signature`);
  }
  let position = 0;
  const sequence = (): Type[] => {
    const members: Type[] = [];
    while (position < signature.length && !")}".includes(signature[position]!)) members.push(single());
    position++;
    return members;
  };
  const single = (): Type => {
    const start = position;
    const first = signature[position++]!;
    const code = first === "(" ? "r" : first === "{" ? "e" : first;
    const members = code === "a" ? [single()] : code === first ? [] : sequence();
    return { code, members, text: cString(signature.slice(start, position)) };
  };
  types = sequence();
  if (parsed.size >= MAX_REMEMBERED) parsed.clear();
  parsed.set(signature, types);
  return types;
}
