// The login, the password and the recovery code.
import { button, form } from "../../lib/actions.js";
import { post } from "../../lib/api.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { forget, remember } from "../../lib/memory.js";
import { act, notify } from "../../lib/notices.js";
import { recoveryCode } from "../../lib/recovery-code.js";
import { loginField, newPasswordField, passwordField } from "../../lib/sign-in.js";
import { when } from "../../lib/words.js";
import { section } from "./frame.js";

/** @param {Api["Account"]} account @param {string} code */
function showCode({ login }, code) {
  dialog.open("Your recovery code", () => [
    recoveryCode(login ?? "", code),
    h("div", button("I have kept it", { class: "primary", onclick: dialog.close })),
  ]);
}

/** @param {Api["Account"]} account @param {string} password */
async function makeCode(account, password) {
  /** @type {Api["NewRecoveryCode"]} */
  const made = await post("/v1/me/recovery-code", { password });
  account.recovery_code_at = made.created_at;
  showCode(account, made.recovery_code);
}

/** @param {Api["Account"]} account */
export function addLogin(account) {
  /** @type {Fields} */
  const draft = remember("login", {});
  const submit = async () => {
    const { recovery_code, ...added } = await post("/v1/me/login", { ...draft, login: draft.login.trim() });
    Object.assign(account, added);
    forget("login");
    showCode(account, recovery_code);
    notify("You can now sign in from any browser.", true);
  };
  return section(
    "Add a login",
    "It keeps your tables if this browser forgets you.",
    form(
      () => act(submit),
      { key: "login" },
      h(
        "div.pair-of",
        loginField(draft, "At least 3 letters or digits. No other player sees it."),
        newPasswordField(draft),
      ),
      h("div", button("Add the login", { class: "primary" })),
    ),
  );
}

/** @param {Api["Account"]} account */
export function changePassword(account) {
  /** @type {Fields} */
  const draft = remember("password", {});
  const submit = async () => {
    const sent = { ...draft };
    await post("/v1/me/password", sent);
    forget("password");
    account.recovery_code_at = null;
    await makeCode(account, sent.password).then(
      () => notify("Your password is changed.", true),
      () => notify("Your password is changed, which ended your recovery code. Make a new one."),
    );
  };
  return section(
    "Password",
    "Changing it signs out your other browsers, revokes every token and pairing, replaces your recovery code, and stops your webhooks, and notices set up elsewhere, until you resume them.",
    form(
      () => act(submit),
      { key: "password" },
      h(
        "div.pair-of",
        passwordField(draft, "current_password", "Current password", "current"),
        newPasswordField(draft),
      ),
      h("div.spread", button("Change the password"), h("a", { href: "#/enter" }, "Forgot your password?")),
    ),
  );
}

/** @param {Api["Account"]} account */
export function recovery(account) {
  const madeAt = account.recovery_code_at;
  const ask = () => {
    /** @type {Fields} */
    const draft = {};
    dialog.open("Make a recovery code", () =>
      form(
        () => act(() => makeCode(account, draft.password)),
        {},
        passwordField(draft, "password", "Your password", "code-password"),
        h("div", button("Make the code", { class: "primary" })),
      ),
    );
  };
  return section(
    "Recovery code",
    madeAt
      ? `Yours was made ${when(madeAt)}. It lets you back in if you forget your password. A new one replaces it.`
      : "You have none. If you forget your password, only whoever runs this server can let you back in.",
    h(
      "div",
      button(madeAt ? "Make a new code" : "Make a code", { class: { primary: !madeAt }, onclick: ask }),
    ),
  );
}
