/** The server answers in the client's byte order, and both architectures that we run on are little-endian. */

/** One request, and how to read its reply if it has one. */
export interface Request<T = void> {
  name: string;
  /** An extension's name, or a core opcode. */
  major: string | number;
  /** An extension's minor opcode, or the core request's one-byte field. */
  minor: number;
  words: readonly number[];
  tail?: Uint8Array;
  parse?: (reply: DataView) => T;
  /** Its reply may be larger than the socket's buffer. */
  bulky?: boolean;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Two 16-bit fields as one word. */
export function pair(first: number, second: number): number {
  return (first & 0xffff) | (second << 16);
}

/** Four 8-bit fields as one word. */
export function quad(first: number, second = 0, third = 0, fourth = 0): number {
  return first | (second << 8) | (third << 16) | (fourth << 24);
}

export function boxWords({ x, y, width, height }: Box): number[] {
  return [pair(x, y), pair(width, height)];
}

export function encode({ minor, words, tail }: Request<unknown>, opcode: number): Uint8Array {
  const length = 1 + words.length + Math.ceil((tail?.length ?? 0) / 4);
  const packet = new Uint32Array(new ArrayBuffer(length * 4));
  packet[0] = pair(opcode | (minor << 8), length);
  packet.set(words, 1);
  const bytes = new Uint8Array(packet.buffer);
  if (tail) bytes.set(tail, 4 + words.length * 4);
  return bytes;
}

export const u16 = (view: DataView, at: number): number => view.getUint16(at, true);
export const i16 = (view: DataView, at: number): number => view.getInt16(at, true);
export const u32 = (view: DataView, at: number): number => view.getUint32(at, true);

export function boxAt(view: DataView, at: number): Box {
  return { x: i16(view, at), y: i16(view, at + 2), width: u16(view, at + 4), height: u16(view, at + 6) };
}

export function wordsAt(view: DataView, at: number, count: number): number[] {
  return Array.from(new Uint32Array(view.buffer, at, count));
}

export function bytesOfWords(words: readonly number[]): Uint8Array {
  return new Uint8Array(Uint32Array.from(words).buffer);
}
