/** The X authority file, whose secret keeps other users off the display. */
import { Buffer } from "node:buffer";

const FamilyLocal = 256;
const FamilyWild = 65535;

function uint16(value: number): Buffer {
  const bytes = Buffer.alloc(2);
  bytes.writeUInt16BE(value);
  return bytes;
}

export function writeXAuthority(path: string, display: number): void {
  const cookie = crypto.getRandomValues(new Uint8Array(16));
  const entry = (family: number, address: string): Uint8Array[] => {
    const fields = [...[address, String(display), "MIT-MAGIC-COOKIE-1"].map((text) => Buffer.from(text)), cookie];
    return [uint16(family), ...fields.flatMap((field) => [uint16(field.length), field])];
  };
  // The wildcard outlasts a change of host name; clients written without libXau know only the local family.
  const entries = [...entry(FamilyLocal, Deno.hostname()), ...entry(FamilyWild, "")];
  Deno.writeFileSync(path, Buffer.concat(entries), { mode: 0o600 });
}
