import type { UiNode } from "../../../platform/node.ts";
import type { Role } from "../../../platform/roles.ts";

export type LoginState = "signed_in" | "signed_out" | "unknown";

export interface Evidence {
  kind: "signed_in_selector" | "signed_out_selector" | "sign_out_control" | "sign_in_control" | "password_field";
  role: Role;
  name: string;
}

export interface Judgement {
  state: LoginState;
  evidence: Evidence[];
}

/** What the caller's selectors matched. A list is absent when its selector was not given. */
export interface Markers {
  signedIn?: readonly UiNode[];
  signedOut?: readonly UiNode[];
}

const SIGN_OUT = /^(sign|log)[ -]?(out|off)\b/i;
const SIGN_IN = /^(sign|log)[ -]?(in|on)( (with|to|or) .*)?$/i;
const PAYMENT = /card|cvc|cvv|security code/i;

/** Frames count for a password field alone: an embedded widget's "Sign in" is about another site. */
function signsIn(node: UiNode, depth: number): Evidence[] {
  const { role, name, states, children } = node;
  if (states.has("hidden")) return [];
  const control = depth <= 1 && (role === "button" || role === "link" || role === "menuitem");
  const kind = states.has("secure") && !PAYMENT.test(name)
    ? "password_field"
    : control && SIGN_OUT.test(name)
    ? "sign_out_control"
    : control && SIGN_IN.test(name)
    ? "sign_in_control"
    : undefined;
  const below = children.flatMap((child) => signsIn(child, role === "webarea" ? depth + 1 : depth));
  return kind ? [{ kind, role, name }, ...below] : below;
}

/** Judges by what the page shows. Signs that contradict each other, or none, are `unknown`. */
export function judgeLogin(root: UiNode, { signedIn, signedOut }: Markers): Judgement {
  const marks = (kind: Evidence["kind"], nodes: readonly UiNode[] = []): Evidence[] =>
    nodes.slice(0, 1).map(({ role, name }) => ({ kind, role, name }));
  const marked = [...marks("signed_in_selector", signedIn), ...marks("signed_out_selector", signedOut)];
  if (marked.length === 2) return { state: "unknown", evidence: marked };
  if (marked.length === 1) return { state: signedIn?.length ? "signed_in" : "signed_out", evidence: marked };

  const evidence = signsIn(root, 0);
  const has = (kind: Evidence["kind"]): boolean => evidence.some((sign) => sign.kind === kind);
  let state: LoginState = has("sign_in_control") || has("password_field") ? "signed_out" : "unknown";
  // A password field beside a way out is a settings page. A selector that misses may mean the wrong account.
  if (has("sign_out_control")) state = has("sign_in_control") || signedIn ? "unknown" : "signed_in";
  return { state, evidence: evidence.slice(0, 5) };
}
