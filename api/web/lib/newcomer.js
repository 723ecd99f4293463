// A visitor becomes a player the first time that she does something, by giving a name.
import { Problem, post } from "./api.js";
import { h } from "./dom.js";
import { bind, field } from "./fields.js";
import { session, signIn } from "./session.js";

/** @type {Fields} */
const draft = {};
let needsInvitation = false;

/** Put these in any form that calls `ensurePlayer`. A player sees nothing. @param {Child} [beside] Goes beside her name. */
export function newcomerFields(beside) {
  if (session.player) return null;
  const name = bind(draft, "name", {
    id: "newcomer-name",
    path: "newcomer-name",
    required: true,
    placeholder: "What shall we call you?",
  });
  return h(
    "div.stack.newcomer",
    h("div.name-row", field({ title: "Your name", type: "string", maxLength: 60 }, name), beside),
    needsInvitation &&
      field(
        {
          title: "Invitation code",
          type: "string",
          description: "Whoever runs this server can give you one.",
        },
        bind(draft, "invitation", { path: "newcomer-invitation", required: true }),
      ),
    h("p.hint", "No account is needed. Played here before? ", h("a", { href: "#/settings" }, "Sign in")),
  );
}

export async function ensurePlayer() {
  if (session.player) return;
  const name = draft.name?.trim() ?? "";
  try {
    signIn(await post("/v1/players", { name, invitation: draft.invitation?.trim() }));
  } catch (error) {
    if (error instanceof Problem && error.code.includes("invit")) needsInvitation = true;
    // The rest of her form goes in another request, which may have a `name` too.
    if (error instanceof Problem && error.fault) error.fault.field = `newcomer-${error.fault.field}`;
    throw error;
  }
}
