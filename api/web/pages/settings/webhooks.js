// The player's webhooks, and how each is faring.
import { askFirst, button } from "../../lib/actions.js";
import { post, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { showOnce } from "../../lib/handing.js";
import { follow, serially } from "../../lib/live.js";
import { act } from "../../lib/notices.js";
import { everything } from "../../lib/paging.js";
import { myPlaces, placeName } from "../../lib/places.js";
import { counted, DELIVERY_STATUS, when } from "../../lib/words.js";
import { showDeliveries } from "./deliveries.js";
import { section } from "./frame.js";
import { newWebhook, SECRET_USE } from "./new-webhook.js";
import { changePings } from "./pings.js";

/** @param {Api["Webhook"]} hook */
function contents({ feed }) {
  if (feed === "game-masters") return "With the game masters’ secrets";
  return feed.startsWith("seat") ? "With your seat’s secrets" : "No secrets";
}

/** @param {Page} page */
export async function openWebhooks({ query, signal }) {
  /** @type {Api["Webhook"][]} */
  let hooks = [];
  const refresh = serially(async () => {
    hooks = await everything("/v1/webhooks");
  });
  const [places] = await Promise.all([myPlaces(), refresh()]);
  follow({ stream: () => null, refresh, signal });

  /** @param {Api["Webhook"]} hook @param {string} name */
  function controls(hook, name) {
    const path = `/v1/webhooks/${hook.id}`;
    const place = places.find(({ id }) => id === (hook.table ?? hook.campaign));
    const resume = () => post(`${path}/resume`).then(refresh);
    const revive = () =>
      askFirst("Resume the webhook", `All that “${name}” has missed is sent to ${hook.origin}.`, resume);
    const rotate = async () =>
      showOnce(
        "Secret",
        (await post(`${path}/secret`, {})).secret,
        `${SECRET_USE} The old one works for one more day.`,
      );
    const remove = () =>
      askFirst("Delete the webhook", `Whatever “${name}” has not yet delivered is dropped.`, () =>
        request("DELETE", path).then(refresh),
      );
    return h(
      "div.row.whole",
      hook.status === "disabled" && button("Resume", { class: "primary", onclick: revive }),
      hook.status === "failing" && button("Try again now", { class: "primary", onclick: () => act(resume) }),
      button("Delivery log", { onclick: () => act(() => showDeliveries(hook, name, refresh)) }),
      !hook.parent && hook.format === "standard" && button("New secret", { onclick: () => act(rotate) }),
      !hook.parent &&
        hook.format === "discord" &&
        place &&
        button("Whom it pings", { onclick: () => act(() => changePings(hook, place, refresh)) }),
      !hook.parent && button("Delete", { class: "quiet", onclick: remove }),
    );
  }

  /** @param {Api["Webhook"]} hook @returns {Child} */
  function entry(hook) {
    const place = placeName(places, hook);
    const name = hook.parent ? place : (hook.label ?? place);
    const followers = hooks.filter((other) => other.parent === hook.id);
    const notes = [
      name !== place && place,
      !hook.parent && (hook.format === "discord" ? "To Discord" : `To ${hook.origin}`),
      contents(hook),
      hook.turn_notices && "Says whose turn it is",
      hook.pending > 0 && `${counted(hook.pending, "event")} waiting`,
    ];
    const trouble = hook.disabled_because ?? (hook.retry_at && `The next try is at ${when(hook.retry_at)}.`);
    const ailing = followers.filter(({ status }) => status !== "active").length;
    return h(
      "li",
      { key: hook.id },
      h("div.grow", h("strong", name), h("small", notes.filter(Boolean).join(" · "))),
      h("span.badge", { class: hook.status === "active" ? "good" : "bad" }, DELIVERY_STATUS[hook.status]),
      trouble && h("p.whole.trouble", trouble),
      controls(hook, name),
      followers.length > 0 &&
        h(
          "details.whole",
          h("summary", `Follows ${counted(followers.length, "table")}`, ailing > 0 && `, ${ailing} failing`),
          h("ul.entries.followers", followers.map(entry)),
        ),
    );
  }

  return () => [
    section(
      "Webhooks",
      "A webhook sends the story of a table or campaign, as it happens, to a Discord channel or a program of yours. " +
        "It stops when you change your password or sign out of the browser that added it, until you resume it here.",
      hooks.length
        ? h("ul.entries", hooks.filter((hook) => !hook.parent).map(entry))
        : h("p.empty", "You have none yet."),
    ),
    newWebhook(places, query.get("place"), refresh),
  ];
}
