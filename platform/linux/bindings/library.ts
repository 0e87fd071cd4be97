import { DesktopError } from "../../errors.ts";

type Symbols<S extends Deno.ForeignLibraryInterface> = Deno.DynamicLibrary<S>["symbols"];

/** A function that loads the library on first use. `debianPackage` is named in the error when it is missing. */
export function lazyLibrary<const S extends Deno.ForeignLibraryInterface>(
  soname: string,
  debianPackage: string,
  symbols: S,
): () => Symbols<S> {
  let library: Deno.DynamicLibrary<S> | undefined;
  return () => {
    try {
      return (library ??= Deno.dlopen(soname, symbols)).symbols;
    } catch (error) {
      throw new DesktopError("PLATFORM_NOT_SUPPORTED", `Could not load ${soname}`, {
        suggestion: `Install it: the package is ${debianPackage} on Debian and Ubuntu`,
        details: { kind: "library_missing", library: soname },
        platformDetail: (error as Error).message,
      });
    }
  };
}

const encoder = new TextEncoder();

export function cString(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(`${text}\0`);
}
