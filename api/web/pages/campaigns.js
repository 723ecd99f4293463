// #/campaigns : mine, and founding one.
import { button, form } from "../lib/actions.js";
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bind, field } from "../lib/fields.js";
import { ensurePlayer, newcomerFields } from "../lib/newcomer.js";
import { act } from "../lib/notices.js";
import { everything } from "../lib/paging.js";
import { session } from "../lib/session.js";
import { counted, MEMBER_ROLES, when } from "../lib/words.js";
import { chosenName, memberNameField } from "./campaign/joining.js";

/** @param {Api["CampaignSummary"]} campaign */
function entry({ id, name, members, role, created_at }) {
  return h(
    "li",
    h(
      "a",
      { href: `#/campaign/${id}` },
      h("img.emblem", { src: "web/art/quatrefoil.svg", alt: "" }),
      h(
        "span.grow",
        h("strong", name),
        h("small", `${counted(members, "member")} · Founded ${when(created_at)}`),
      ),
      h("span.badge", MEMBER_ROLES[role]),
    ),
  );
}

/** @param {Page} page */
export async function open({ title }) {
  title("Campaigns");
  const campaigns = session.player ? await everything("/v1/campaigns") : [];
  /** @type {Fields} */
  const draft = {};
  const found = async () => {
    await ensurePlayer();
    const { id } = await post("/v1/campaigns", { name: draft.title, member_name: chosenName(draft) });
    location.hash = `#/campaign/${id}`;
  };
  return () =>
    h(
      "div.column.stack",
      h(
        "div.page-heading",
        h("h1", "Campaigns"),
        h(
          "p",
          "One company, many evenings. Characters, clocks and standings last from one table to the next.",
        ),
      ),
      h(
        "div.with-aside",
        campaigns.length
          ? h("ul.table-list", campaigns.map(entry))
          : h("p.empty", "You are in no campaign yet. Found one, or ask a game master for her invite link."),
        form(
          () => act(found),
          { class: "panel stack" },
          h("h2", "Found a campaign"),
          newcomerFields(),
          field(
            { title: "Campaign name", type: "string", maxLength: 60 },
            bind(draft, "title", { path: "name", required: true }),
          ),
          memberNameField(draft, "member_name"),
          h("div", button("Found it", { class: "primary" })),
        ),
      ),
    );
}
