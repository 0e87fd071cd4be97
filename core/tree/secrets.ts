import { join } from "node:path";
import { readJson, replaceFile } from "../../platform/files.ts";
import type { UiNode } from "../../platform/node.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Engine } from "../engine.ts";
import { RecentMap } from "../recent_map.ts";
import type { Tree } from "./tree.ts";

const MAX_DECLARED = 200;

const SECRET_WORDS = new RegExp(
  "pass ?(word|phrase|code)|passwd|passwort|kennwort|contrase[ñn]a|mot de passe|palavra-passe|" +
    "密码|密碼|口令|パスワード|暗証番号|пароль|(api|private|access|recovery)[ _-]?key|(security|recovery) code|" +
    "(?<!\\p{L})(secret[oa]?|pin|token|senha|cvv|cvc|otp)(?!\\p{L})",
  "iu",
);

function soundsSecret(label: string): boolean {
  return SECRET_WORDS.test(label);
}

/**
 * Which fields are secret beyond those that their toolkit marks. A field stays so once it has been: it may be read
 * alone later, away from its label, or show its password in clear.
 */
export class Secrets {
  private readonly known = new RecentMap<string, true>(10_000);
  /** Nothing else marks a field that was filled with `--secret`, so these are saved for the next daemon. */
  private declared: string[];
  private readonly path: string;

  constructor(private readonly engine: Pick<Engine, "stateRoot" | "desktopName">) {
    this.path = join(engine.stateRoot.path, `secret-fields@${engine.desktopName ?? ""}.json`);
    this.declared = readJson<{ fields: string[] }>(this.path)?.fields ?? [];
  }

  declare(window: WindowInfo, node: UiNode): void {
    const key = keyOf(window, node);
    this.remember(window, node);
    if (!window.provider.durableKeys || this.declared.includes(key)) return;
    this.declared = [...this.declared.slice(1 - MAX_DECLARED), key];
    this.engine.stateRoot.open();
    replaceFile(this.path, JSON.stringify({ version: 1, fields: this.declared }));
  }

  private remember(window: WindowInfo, node: UiNode): void {
    this.known.set(keyOf(window, node), true);
  }

  /** Marks the tree's secret fields `secure`. */
  mark(window: WindowInfo, tree: Tree): void {
    for (const node of tree.nodes) {
      if (!takesText(node) && !node.states.has("secure")) continue;
      const labelSaysSo = !node.states.has("terminal") && soundsSecret(`${tree.nameOf(node)} ${node.hint ?? ""}`);
      const key = keyOf(window, node);
      if (!node.states.has("secure") && !labelSaysSo && !this.known.get(key) && !this.declared.includes(key)) continue;
      this.remember(window, node);
      conceal(node);
    }
  }
}

function takesText({ role, states }: UiNode): boolean {
  return role === "textfield" || role === "incrementor" || (role === "combobox" && states.has("editable"));
}

function keyOf(window: WindowInfo, node: UiNode): string {
  return `${window.pid} ${window.processInstance} ${node.handle.key}`;
}

/** Browsers repeat a field's content in text nodes under it. Buttons under it, such as "reveal", keep their names. */
function conceal(node: UiNode): void {
  node.states = new Set([...node.states, "secure"]);
  delete node.value;
  for (const child of node.children) {
    if (child.role === "button") continue;
    child.name = "";
    conceal(child);
  }
}
