import { button, form } from "../../lib/actions.js";
import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { ensurePlayer, newcomerFields } from "../../lib/newcomer.js";
import { act } from "../../lib/notices.js";
import { session } from "../../lib/session.js";

/** @param {Fields} draft @param {string} path Its name in the request. */
export function memberNameField(draft, path) {
  const description =
    "Left blank, it is your account’s name, which the other members see either way. " +
    "It stays in the campaign’s story, even if you delete your account.";
  return field(
    { title: "Name in the campaign", type: "string", maxLength: 60, description },
    bind(draft, "member", { path, placeholder: session.player?.name ?? "The same as your name" }),
  );
}

/** @param {Fields} draft */
export const chosenName = (draft) => draft.member?.trim() || session.player?.name;

/** Only members can see a campaign, so this cannot even name it. @param {string} id @param {string} invite */
export function invitation(id, invite) {
  /** @type {Fields} */
  const draft = {};
  const join = async () => {
    await ensurePlayer();
    await post(`/v1/campaigns/${encodeURIComponent(id)}/members`, { invite, name: chosenName(draft) });
    location.replace(`#/campaign/${id}`);
  };
  return () =>
    h(
      "div.narrow.stack",
      h(
        "div.page-heading",
        h("h1", "You are invited to a campaign"),
        h("p", "Its members can sit at all its tables, and keep their characters between them."),
      ),
      form(
        () => act(join),
        { class: "panel lit stack" },
        newcomerFields(),
        memberNameField(draft, "name"),
        h("div", button("Join the campaign", { class: "primary" })),
      ),
    );
}
