/**
 * A CoreFoundation or Objective-C object; 0n is NULL. It crosses the FFI as `usize`, because a tagged pointer uses all
 * 64 bits and must never pass through a Number.
 */
export type Ref = bigint;

export const REF = "usize";

// A struct of doubles travels differently from its members on x64, so these are never flattened.
export const CGPoint = { struct: ["f64", "f64"] } as const;
export const CGRect = { struct: ["f64", "f64", "f64", "f64"] } as const;
export const CFRange = { struct: ["i64", "i64"] } as const;

export interface Library<Symbols extends Deno.ForeignLibraryInterface> {
  (): Deno.DynamicLibrary<Symbols>["symbols"];
  readonly path: string;
  readonly declarations: Symbols;
}

export function framework(name: string): string {
  return `/System/Library/Frameworks/${name}.framework/${name}`;
}

/** A library that is loaded when first called, and stays loaded. */
export function library<const Symbols extends Deno.ForeignLibraryInterface>(
  path: string,
  declarations: Symbols,
): Library<Symbols> {
  let loaded: Deno.DynamicLibrary<Symbols> | undefined;
  return Object.assign(() => (loaded ??= Deno.dlopen(path, declarations)).symbols, { path, declarations });
}

export function cString(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`${text}\0`);
}

/** The doubles of a struct that a function returned by value. */
export function doubles(struct: Uint8Array): number[] {
  return [...new Float64Array(struct.buffer, struct.byteOffset, struct.byteLength / 8)];
}
