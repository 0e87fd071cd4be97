import { isAbsolute } from "node:path";
import { DesktopError, invalidArgs } from "../platform/errors.ts";

function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw invalidArgs(`Cannot use ${path}: ${(error as Error).message}`, { details: { path } });
  }
}

/** A folder for what only this user may see. It is checked at each use, since it can be replaced at any time. */
export class PrivateFolder {
  /** Where file modes mean nothing, `restrict` makes a missing folder, and throws for one that is open to others. */
  constructor(readonly path: string, private readonly restrict?: (path: string) => void) {}

  /** Throws INVALID_ARGS if the path could never serve. Gives what is there now. */
  validate(): Deno.FileInfo | undefined {
    const refuse = (reason: string): DesktopError =>
      invalidArgs(`The state folder ${JSON.stringify(this.path)} ${reason}`, {
        suggestion: "Set AGENT_DESKTOP_HOME to an absolute path of a folder that you own",
        details: { path: this.path },
      });
    if (!isAbsolute(this.path)) throw refuse("is not an absolute path");
    const stat = statOf(this.path);
    if (stat?.isSymlink) throw refuse("is a symbolic link");
    if (stat && !stat.isDirectory) throw refuse("is not a folder");
    if (stat && Deno.build.os !== "windows" && stat.uid !== Deno.uid()) throw refuse("belongs to another user");
    return stat;
  }

  /** Why nothing may be written here, if there is a reason. */
  exposure(stat = this.validate()): DesktopError | undefined {
    if (!stat) return undefined;
    if (this.restrict) {
      try {
        return void this.restrict(this.path);
      } catch (error) {
        return DesktopError.from(error);
      }
    }
    if (Deno.build.os === "windows" || !((stat.mode ?? 0) & 0o077)) return undefined;
    return new DesktopError("PERM_DENIED", `${this.path} is open to other users`, {
      suggestion: `chmod 700 ${JSON.stringify(this.path)}`,
      details: { path: this.path },
    });
  }

  /** Makes the folder if need be, and gives its path once it is safe to write in. */
  open(): string {
    const stat = this.validate();
    if (!stat && this.restrict) this.restrict(this.path);
    else if (!stat) Deno.mkdirSync(this.path, { recursive: true, mode: 0o700 });
    const exposure = this.exposure(stat);
    if (exposure) throw exposure;
    return this.path;
  }
}
