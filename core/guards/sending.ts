/** Whether input would send a message. A heuristic on names, so it errs towards asking. Pure. */
import type { Combo } from "../../platform/input.ts";
import { flatten, type UiNode } from "../../platform/node.ts";
import type { Role } from "../../platform/roles.ts";
import { bareName, isShown } from "../tree/query.ts";
import type { Tree } from "../tree/tree.ts";

function words(list: string): string {
  return `(?<!\\p{L})(${list.replaceAll(" ", "|")})(?!\\p{L})`;
}

const SEND = new RegExp(
  words(
    "send resend post repost tweet publish enviar reenviar publicar mandar postar envoyer publier poster " +
      "senden absenden versenden abschicken posten veröffentlichen invia pubblica verzenden отправить",
  ) + "|发送|發送|传送|傳送|发布|發佈|發布|发表|發表|送信|送る|投稿|ポスト|보내기|전송",
  "u",
);
const NOT_SEND =
  /^send (to back|backward|to)$|^post ?code|^(new|next|previous|edit|delete|view) post|已发送|已傳送|送信済み|送信トレイ/u;
const MAX_CONTROL_CHARS = 60;

const COMPOSER = new RegExp(
  words(
    "message reply comment chat compose tweet post mensaje respuesta responder comentario comentário mensagem resposta " +
      "réponse répondre commentaire nachricht antwort antworten kommentar",
  ) + "|what.s (happening|on your mind)|消息|訊息|回复|回覆|评论|メッセージ|返信|コメント",
  "u",
);
const SEARCH = /search|filter|find|buscar|recherch|such|pesquis|搜索|検索/u;

/** Apps in which Enter sends, for when a window has no tree to judge by. */
export const CHAT_APPS =
  /slack|discord|telegram|signal|whatsapp|teams|element|messenger|messages|wechat|skype|zoom|mattermost|pidgin/;

const PRESSABLE: ReadonlySet<Role> = new Set(
  ["button", "menuitem", "menubutton", "link", "image", "group", "statictext", "unknown"],
);
const SEND_SHORTCUTS = ["alt+s", "meta+shift+d"];
const LEVELS_TO_SEND_BUTTON = 4;

export function isSendControl(role: Role, label: string): boolean {
  const name = bareName(label);
  return PRESSABLE.has(role) && name.length <= MAX_CONTROL_CHARS && SEND.test(name) && !NOT_SEND.test(name);
}

export function isField({ role, states }: UiNode): boolean {
  return (role === "textfield" || states.has("editable")) && role !== "cell" && !states.has("terminal") &&
    !states.has("readonly");
}

export function sendButtons(tree: Tree, within: readonly UiNode[] = tree.nodes): UiNode[] {
  return within.filter((node) =>
    node.role === "button" && isShown(node) && isSendControl(node.role, tree.nameOf(node))
  );
}

/** A field that says that it is for a message, or the only field beside a Send button. */
function isComposer(tree: Tree, node: UiNode): boolean {
  if (!isField(node) || node.states.has("secure")) return false;
  const label = bareName(`${tree.nameOf(node)} ${node.hint ?? ""}`);
  if (SEARCH.test(label)) return false;
  if (COMPOSER.test(label)) return true;
  return tree.ancestorsOf(node).slice(0, LEVELS_TO_SEND_BUTTON).some((ancestor) => {
    const near = flatten(ancestor);
    const own = new Set(flatten(node));
    return sendButtons(tree, near).length > 0 && !near.some((other) => isField(other) && !own.has(other));
  });
}

/** Needs the values of fields filled. `focused` is undefined where the toolkit reports no focus in a background window. */
export function keysSend(tree: Tree, focused: UiNode | undefined, { modifiers, key }: Combo): boolean {
  const hasButton = sendButtons(tree).length > 0;
  const onButton = focused !== undefined && isSendControl(focused.role, tree.nameOf(focused));
  if (onButton && (key === "return" || key === "space")) return true;
  if (key !== "return") {
    const combo = [...modifiers, key].join("+");
    return (hasButton && SEND_SHORTCUTS.includes(combo)) ||
      sendButtons(tree).some(({ shortcut }) => shortcut === combo);
  }
  if (hasButton && modifiers.some((modifier) => modifier !== "shift")) return true;
  const composers = focused && (isField(focused) || focused.role === "button")
    ? [focused, ...tree.ancestorsOf(focused)].filter((node) => isComposer(tree, node))
    : tree.nodes.filter((node) => isComposer(tree, node) && (node.value?.trim() || node.children.length > 0));
  // Shift and Enter breaks the line in a composer that has lines. A one-line field takes it as Enter.
  return composers.some(({ states }) => modifiers.join() !== "shift" || !states.has("multiline"));
}

/** Whether keys could send anything at all, so that most are let through without a look at the window. */
export function mightSend({ modifiers, key }: Combo): boolean {
  return key === "return" || key === "space" || modifiers.some((modifier) => modifier !== "shift");
}
