// #/enter and #/enter/CODE : signing in with a device link, a reset link or a recovery code.
// Opening the page only asks whose code it is, so neither a reload nor a chat's preview uses it up.
import { button, form, warning } from "../lib/actions.js";
import { Problem, post, randomText, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bind, field, tick } from "../lib/fields.js";
import { act, explain, notify } from "../lib/notices.js";
import { recoveryCode } from "../lib/recovery-code.js";
import { session, signIn } from "../lib/session.js";
import { loginField, newPasswordField } from "../lib/sign-in.js";
import { storage } from "../lib/storage.js";

/** A code, whose it is, and who is signed in here. @typedef {{code: string, opens: Api["CodePreview"], here: Api["Account"] | null}} Offer */

/** It outlives the page, which opens afresh if the recovery ends this browser's session. @type {Api["Recovered"] | null} */
let recovered = null;
addEventListener("hashchange", () => {
  recovered = null;
});

/** @param {Child} heading @param {Child} about @param {Child[]} children */
const sheet = (heading, about, ...children) =>
  h("div.narrow.stack", h("div.page-heading", h("h1", heading), h("p", about)), children);

/** @param {string} code @returns {Promise<Offer>} */
async function lookUp(code) {
  const opens = await post("/v1/code-previews", { code, retry_key: storage.get("code-retry-key") });
  // A session that has ended is signed out by this request, and is nobody's to lose.
  const here = await (session.player && request("GET", "/v1/me/account"))?.catch((error) => {
    if (session.player) throw error;
  });
  return { code, opens, here: here ?? null };
}

/** Uses the code, and signs in. @param {string} path @param {Offer} offer @param {Fields} [fields] */
async function use(path, { code, opens }, fields) {
  const before = session.player;
  // Kept until the reply comes, so that this browser alone can try again if it is lost.
  const key = storage.get("code-retry-key") ?? randomText();
  storage.set("code-retry-key", key);
  const entered = await post(path, { ...fields, code, retry_key: key });
  signIn(entered);
  storage.set("code-retry-key", null);
  // She is in, whatever becomes of this. The server keeps a guest's last session.
  if (before && before.id !== opens.player)
    await request("DELETE", "/v1/me/token", { token: before.token }).catch(() => {});
  return entered;
}

/** A form that first says who would be signed out. A guest may be lost for good, so that takes a tick too. @param {Offer} offer @param {() => Promise<void>} submit @param {string} label */
function entryForm({ opens, here }, submit, label) {
  const other = here?.id === opens.player ? null : here;
  let agreed = false;
  const agree = (/** @type {boolean} */ checked) => {
    agreed = checked;
  };
  const send = () =>
    other && !other.login && !agreed
      ? notify("Tick the box first, or add a login to the guest.")
      : act(submit);
  const cost = () =>
    other?.login
      ? warning(`${other.name} is signed in here, and will be signed out.`)
      : other && [
          warning(
            `${other.name} is signed in here as a guest, with no password. Unless another device is signed in ` +
              "as her, her tables and characters will be lost.",
          ),
          h(
            "p",
            "To keep them, ",
            h("a", { href: "#/settings" }, "add a login"),
            " first, and then come back.",
          ),
          tick("Sign the guest out anyway", agreed, agree),
        ];
  return (/** @type {Child[]} */ ...fields) =>
    h(
      "div.panel",
      form(
        send,
        { key: "entry" },
        fields,
        cost(),
        h("div.row", button(label, { class: "primary" }), h("a.button", { href: "#/" }, "Cancel")),
      ),
    );
}

/** @param {Offer} offer */
function openDevice(offer) {
  const { name, player } = offer.opens;
  if (offer.here?.id === player) {
    const about = `This browser is signed in as ${name}. The link is still unused: open it on your other device.`;
    return () => sheet("You are already here", about, toTables("Go to my tables"));
  }
  const submit = async () => {
    await use("/v1/device-sessions", offer);
    location.replace("#/");
  };
  const entry = entryForm(offer, submit, "Sign in on this device");
  return () =>
    sheet(
      ["Play here as ", h("bdi", name)],
      "Go on only if you made this link yourself. It works once, so open it in the browser that you play in.",
      entry(),
    );
}

/** @param {Offer} offer */
function openRecovery(offer) {
  const { kind, name, login } = offer.opens;
  /** @type {Fields} */
  const draft = { login: login ?? undefined };
  const submit = async () => {
    // An old login need not be one that could be chosen today.
    const chosen = draft.login.trim() === login ? undefined : draft.login.trim();
    recovered = await use("/v1/recoveries", offer, { login: chosen, password: draft.password });
    history.replaceState(null, "", "#/enter");
  };
  const entry = entryForm(offer, submit, "Set the password");
  return () =>
    sheet(
      ["A new password for ", h("bdi", name)],
      "Your seats and characters stay. Your other devices and programs are signed out, and your notices and webhooks stop until you resume them.",
      entry(
        kind === "reset"
          ? loginField(
              draft,
              login ? "Keep it, or choose another." : "Choose one, of at least 3 letters or digits.",
            )
          : h(
              "div.field",
              h("label", { for: "login" }, "Login"),
              h("input", { id: "login", readonly: true, value: login, autocomplete: "username" }),
            ),
        newPasswordField(draft),
      ),
    );
}

/** @param {string} label */
const toTables = (label) => h("div", h("a.button.primary", { href: "#/" }, label));

/** @param {Api["Recovered"]} done */
const backIn = ({ login, recovery_code }) =>
  sheet(
    "You are back in",
    `Your login is ${login}. Here is your new recovery code.`,
    h("div.panel.stack", recoveryCode(login, recovery_code)),
    toTables("I have kept it"),
  );

/** What follows `#/enter/`, if she pasted a whole link, less what a chat has escaped. @param {string} text */
const codeIn = (text) => text.replace(/^.*\/enter\//, "").replace(/%[0-9a-f]{2}/gi, "");

/** @param {Page} page */
export async function open({ args, title }) {
  title("Use a code");
  /** @type {Fields} */
  const draft = {};
  /** @type {(() => Child) | undefined} */
  let opened;
  /** @type {string | undefined} */
  let refusal;
  // A typed code stays out of the address, and so out of the browser's history.
  const present = async (/** @type {string} */ text) => {
    refusal = undefined;
    const offer = await lookUp(codeIn(text));
    opened = offer.opens.kind === "device" ? openDevice(offer) : openRecovery(offer);
  };
  if (args[0]) {
    await present(args[0]).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      refusal = explain(error);
      // She may only need to mend it, or to try again.
      if (!/^(used|expired|cancelled)-code$/.test(error.code)) draft.code = codeIn(args[0]);
    });
  }
  const askForCode = () =>
    sheet(
      "Use a code",
      "Type your recovery code, or the code that Settings shows on your other device.",
      refusal && h("p.callout", refusal),
      refusal &&
        session.player &&
        h(
          "p",
          `This browser is signed in as ${session.player.name}. `,
          h("a", { href: "#/" }, "Go to the tables"),
        ),
      h(
        "div.panel",
        form(
          () => act(() => present(draft.code)),
          { key: "code" },
          field(
            {
              title: "Code",
              type: "string",
              maxLength: 300,
              description: "Case, spaces and dashes do not matter.",
            },
            bind(draft, "code", { required: true }),
          ),
          h("div", button("Continue", { class: "primary" })),
        ),
      ),
      h(
        "p.muted",
        "No code? Whoever runs this server can send you a reset link, even if you played as a guest.",
      ),
    );
  return () =>
    recovered && recovered.token === session.player?.token ? backIn(recovered) : (opened ?? askForCode)();
}
