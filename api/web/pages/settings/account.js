// Who is signed in, her name, the export and the end of an account.
import { askFirst, button, form, warning } from "../../lib/actions.js";
import { get, post, request } from "../../lib/api.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { downloadButton } from "../../lib/handing.js";
import { remember } from "../../lib/memory.js";
import { act, notify } from "../../lib/notices.js";
import { session, signIn, signOut } from "../../lib/session.js";
import { passwordField, signInForm } from "../../lib/sign-in.js";
import { when } from "../../lib/words.js";
import { openDevices } from "./devices.js";
import { section } from "./frame.js";
import { addLogin, changePassword, recovery } from "./password.js";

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
    h("p", h("a", { href: "#/enter" }, "Type a code from your other device")),
  ]);
}

/** A guest can sign out only while she is signed in somewhere else. @param {Api["Account"]} account @param {Api["TokenInfo"][]} sessions */
function wayOut({ login }, sessions) {
  if (login) return button("Sign out", { onclick: () => act(leave) });
  if (sessions.length < 2) return button("Use another account", { onclick: switchAccount });
  const cost = "You have no password, so only a link from your other device can sign you in here again.";
  return button("Sign out", { onclick: () => askFirst("Sign out here", cost, leave) });
}

/** @param {Page} page */
export async function openAccount({ signal }) {
  /** @type {[Api["Account"], Awaited<ReturnType<typeof openDevices>>]} */
  const [account, devices] = await Promise.all([get("/v1/me/account"), openDevices(signal)]);
  noteName(account);
  return () => [
    h(
      "section.panel.spread",
      h(
        "div",
        h("h2", account.name),
        h("p.muted.about", account.login ? `Signed in as ${account.login}` : "A guest, with no password"),
        h("small", `Here since ${when(account.created_at)}`),
      ),
      wayOut(account, devices.sessions),
    ),
    devices.render(),
    account.login ? [changePassword(account), recovery(account)] : addLogin(account),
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
