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

/** @param {Fields} draft */
export const newPasswordField = (draft) =>
  field(
    {
      title: "New password",
      type: "string",
      format: "password",
      minLength: 8,
      description: "At least 8 characters.",
    },
    bind(draft, "password", { required: true, autocomplete: "new-password" }),
  );

/** @param {() => unknown} then */
export function signInForm(then) {
  /** @type {Fields} */
  const draft = remember("sign-in", {});
  const submit = async () => {
    signIn(await post("/v1/sessions", { ...draft, login: draft.login.trim() }));
    forget("sign-in");
    await then();
  };
  return form(
    () => act(submit),
    {},
    loginField(draft, undefined, "sign-in-login"),
    passwordField(draft, "password", "Password", "sign-in-password"),
    h(
      "div.spread",
      button("Sign in", { class: "primary" }),
      h("a", { href: "#/enter" }, "Forgot your password?"),
    ),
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
      ". If you are signed in on another device, even as a guest, its Settings give you a link or ",
      h("a", { href: "#/enter" }, "a code to type here"),
      ".",
    ),
  );
}
