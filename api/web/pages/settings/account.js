// The login and password, the export and the end of an account.
import { button, form, warning } from "../../lib/actions.js";
import { get, post, request } from "../../lib/api.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { downloadButton } from "../../lib/handing.js";
import { forget, remember } from "../../lib/memory.js";
import { act, notify } from "../../lib/notices.js";
import { session, signIn, signOut } from "../../lib/session.js";
import { loginField, passwordField, signInForm } from "../../lib/sign-in.js";
import { when } from "../../lib/words.js";
import { section } from "./frame.js";

/** @param {Fields} draft */
const newPassword = (draft) =>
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

/** @param {Api["Account"]} account */
function changeName(account) {
  /** @type {Fields} */
  const draft = remember("name", { name: account.name });
  const submit = async () => {
    Object.assign(account, await post("/v1/me/name", { name: draft.name.trim() }));
    noteName(account);
    notify("Your name is changed.", true);
  };
  return section(
    "Name",
    "Other players see it. Your seats and campaigns keep the names that their stories use.",
    form(
      () => act(submit),
      {},
      field({ title: "Your name", type: "string", maxLength: 60 }, bind(draft, "name", { required: true })),
      h("div", button("Change my name")),
    ),
  );
}

/** The browser keeps her name beside her token, and she may have changed it elsewhere. @param {Api["Account"]} account */
function noteName({ name }) {
  if (session.player && session.player.name !== name) signIn({ ...session.player, name });
}

/** @param {Api["Account"]} account */
function addLogin(account) {
  /** @type {Fields} */
  const draft = remember("login", {});
  const submit = async () => {
    Object.assign(account, await post("/v1/me/login", { ...draft, login: draft.login.trim() }));
    forget("login");
    notify("You can now sign in from any browser.", true);
  };
  return section(
    "Add a login",
    "It keeps your tables if this browser forgets you, and lets you play from another device.",
    form(
      () => act(submit),
      { key: "login" },
      h(
        "div.pair-of",
        loginField(draft, "At least 3 letters or digits. No other player sees it."),
        newPassword(draft),
      ),
      h("div", button("Add the login", { class: "primary" })),
    ),
  );
}

function changePassword() {
  /** @type {Fields} */
  const draft = remember("password", {});
  const submit = async () => {
    await post("/v1/me/password", draft);
    forget("password");
    notify("Your password is changed.", true);
  };
  return section(
    "Password",
    "Changing it signs out your other browsers, revokes every token and pairing, and stops your webhooks until you resume them.",
    form(
      () => act(submit),
      { key: "password" },
      h(
        "div.pair-of",
        passwordField(draft, "current_password", "Current password", "current"),
        newPassword(draft),
      ),
      h("div", button("Change the password")),
    ),
  );
}

/** @param {Api["Account"]} account */
function askToDelete(account) {
  /** @type {Fields} */
  const draft = {};
  const submit = async () => {
    await post("/v1/me/deletion", draft);
    signOut();
    location.hash = "#/";
    notify("Your account is deleted.", true);
  };
  dialog.open("Delete your account", () =>
    form(
      () => act(submit),
      {},
      warning("This cannot be undone. You leave your open tables and campaigns at once."),
      account.login && passwordField(draft, "password", "Your password", "last-password"),
      h("div", button("Delete it for good", { class: "danger" })),
    ),
  );
}

async function leave() {
  await request("DELETE", "/v1/me/token");
  signOut();
}

function switchAccount() {
  dialog.open("Use another account", () => [
    warning("This guest has no login, so you will lose her tables. Add a login first to keep them."),
    signInForm(() => {
      location.hash = "#/";
    }),
  ]);
}

export async function openAccount() {
  /** @type {Api["Account"]} */
  const account = await get("/v1/me/account");
  noteName(account);
  return () => [
    h(
      "section.panel.spread",
      h(
        "div",
        h("h2", account.name),
        h(
          "p.muted.about",
          account.login ? `Signed in as ${account.login}` : "A guest, known only to this browser",
        ),
        h("small", `Here since ${when(account.created_at)}`),
      ),
      account.login
        ? button("Sign out", { onclick: () => act(leave) })
        : button("Use another account", { onclick: switchAccount }),
    ),
    account.login ? changePassword() : addLogin(account),
    changeName(account),
    section(
      "Your data",
      "The export holds your account and all that you saw at each table. Deleting removes your name, login, " +
        "tokens and webhooks; what your seats did and said stays in the other players’ history.",
      h(
        "div.spread",
        downloadButton("Export my data", "vespers-export.json", "/v1/me/export"),
        button("Delete my account", { class: "danger", onclick: () => askToDelete(account) }),
      ),
    ),
  ];
}
