import assert from "node:assert/strict";
import { judgeLogin } from "./sign_in.ts";

const node = (role, name, states = [], children = []) => ({ role, name, states: new Set(states), children });
const page = (...children) => node("webarea", "", [], children);
const [password, signIn, signOut] = [
  node("textfield", "Password", ["secure"]),
  node("link", "Log in"),
  node("button", "Sign out"),
];
const marker = node("button", "Alice");

Deno.test("the login state follows the page's signs, and is unknown in doubt", () => {
  const cases = [
    [page(password), {}, "signed_out"],
    [page(signIn), {}, "signed_out"],
    [page(signOut), {}, "signed_in"],
    [page(signOut, password), {}, "signed_in"],
    [page(signOut, signIn), {}, "unknown"],
    [page(node("statictext", "Sign out")), {}, "unknown"],
    [page(node("link", "Login history")), {}, "unknown"],
    [page(node("textfield", "Card number", ["secure"])), {}, "unknown"],
    [page(page(signIn)), {}, "unknown"],
    [page(page(password)), {}, "signed_out"],
    [page(signIn, marker), { signedIn: [marker] }, "signed_in"],
    [page(signOut), { signedIn: [] }, "unknown"],
    [page(password), { signedIn: [] }, "signed_out"],
    [page(marker), { signedOut: [marker] }, "signed_out"],
    [page(marker), { signedIn: [marker], signedOut: [marker] }, "unknown"],
  ];
  cases.forEach(([root, markers, state], index) => assert.equal(judgeLogin(root, markers).state, state, `${index}`));
});
