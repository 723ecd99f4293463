// What a page shows in its own place until there is a player.
import { button, form } from "./actions.js";
import { post } from "./api.js";
import { h } from "./dom.js";
import { bind, field } from "./fields.js";
import { forget, remember } from "./memory.js";
import { act } from "./notices.js";
import { session, signIn } from "./session.js";

/** @param {Fields} draft @param {string} [description] */
export const loginField = (draft, description, id = "login") =>
  field(
    { title: "Login", type: "string", maxLength: 64, description },
    bind(draft, "login", { id, required: true, autocomplete: "username" }),
  );

/** @param {Fields} draft @param {string} name @param {string} title @param {string} id */
export const passwordField = (draft, name, title, id) =>
  field(
    { title, type: "string", format: "password" },
    bind(draft, name, { id, required: true, autocomplete: "current-password" }),
  );

/** @param {() => unknown} then */
export function signInForm(then) {
  /** @type {Fields} */
  const draft = remember("sign-in", {});
  const submit = async () => {
    signIn(await post("/v1/sessions", { ...draft, login: draft.login.trim(), label: "A browser" }));
    forget("sign-in");
    await then();
  };
  return form(
    () => act(submit),
    {},
    loginField(draft, undefined, "sign-in-login"),
    passwordField(draft, "password", "Password", "sign-in-password"),
    h("div", button("Sign in", { class: "primary" })),
  );
}

/**
 * Opens a page that needs a player, asking her to sign in first if there is none.
 * @param {string} reason @param {() => Promise<() => Child>} open @returns {Promise<() => Child>}
 */
export async function signedIn(reason, open) {
  if (session.player) return open();
  /** @type {(() => Child) | undefined} */
  let opened;
  const enter = async () => {
    opened = await open();
  };
  return () => opened?.() ?? signInPage(reason, enter);
}

/** @param {string} reason @param {() => unknown} then */
export function signInPage(reason, then) {
  return h(
    "div.narrow.stack",
    h("div.page-heading", h("h1", "Sign in"), h("p", reason)),
    h("div.panel", signInForm(then)),
    h(
      "p.muted",
      "New here? You need no account to ",
      h("a", { href: "#/" }, "start playing"),
      ". If you played as a guest in another browser, add a login in its Settings first.",
    ),
  );
}
