/** The library's methods and their types, derived from the command table. */
import type { z } from "zod";
import type { COMMANDS } from "../../core/commands/table.ts";

type AnyCommand = (typeof COMMANDS)[number];

/** The `forPerson` commands, which no library call reaches. */
type PersonsControl = "resume" | "policy grant" | "approvals approve";

export type CommandName = Exclude<AnyCommand["name"], PersonsControl>;

type Named<Name> = Extract<AnyCommand, { name: Name }>;

/** A command's arguments, named as in a batch. */
export type ArgsOf<Name extends CommandName> = z.input<z.ZodObject<Named<Name>["args"]>>;

/** The `data` of a command's envelope. */
export type DataOf<Name extends CommandName> = Awaited<ReturnType<Named<Name>["run"]>>;

/** The arguments may be left out when none is required. */
export type Parameters<Name extends CommandName, Options> = Record<never, never> extends ArgsOf<Name>
  ? [args?: ArgsOf<Name>, options?: Options]
  : [args: ArgsOf<Name>, options?: Options];

type MethodName<Name extends string> = Name extends `${infer Head} ${infer Tail}`
  ? `${MethodName<Head>}${Capitalize<MethodName<Tail>>}`
  : Name extends `${infer Head}-${infer Tail}` ? `${Head}${Capitalize<MethodName<Tail>>}`
  : Name;

export type Methods<Options> = {
  [Name in CommandName as MethodName<Name>]: (...parameters: Parameters<Name, Options>) => Promise<DataOf<Name>>;
};

/** `set-value` is `setValue`, and `session start` is `sessionStart`. */
export function methodName(command: string): string {
  return command.replace(/[ -](.)/g, (_, letter: string) => letter.toUpperCase());
}
