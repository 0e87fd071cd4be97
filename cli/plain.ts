/** What a newcomer runs first, before there is a daemon. Loading the parser would be most of its time. */
import { about } from "../core/about.ts";
import type { Printout } from "../core/daemon/protocol.ts";
import { success } from "../core/envelope.ts";

function printed(command: string, data: unknown): Printout {
  return { stdout: JSON.stringify(success(command, data)) + "\n", exit: 0 };
}

/** Undefined for any other spelling, and for a mistake, which are left to the parser. */
export async function answerPlainly(argv: readonly string[]): Promise<Printout | undefined> {
  const is = (words: readonly string[]): boolean =>
    words.length === argv.length && words.every((word, index) => word === argv[index]);
  if (is(["version"])) return printed("version", about());
  const name = argv[2] ?? "";
  if (is(["skills", "get", name])) {
    const { findSkill, guide } = await import("../core/skills.ts");
    return findSkill(name) && printed("skills get", guide({ name }));
  }
  if (argv.at(-1) !== "--help" && argv[0] !== "--version") return undefined;
  const text = (await import("./help_texts.ts")).HELP_TEXTS.find((each) => is(each.argv));
  return text && { stdout: text.stdout, exit: 0 };
}
