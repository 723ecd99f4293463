// Plays real games by sending offered commands. The second player listens to her stream. `views` says how
// players get their views: "fetched" whenever the turn passes; "streamed" to the second player when it is her
// turn; or "minimal", where replies are empty and both players take every view from their streams.
// Replies are searched rather than parsed, since the generator shares two cores with the servers.
const { randomUUID } = require("node:crypto");
const { Connection, listen } = require("./http.js");

const GAMES = {
  "run-nun-run": { roles: ["nun", "nun"] },
  "nuns-on-the-run": { roles: ["novice", "guard"] },
  // Left to its first offers, a hunt would hurry to its end without a roll.
  cain: { roles: ["executioner", "admin"], prefer: ["cain.roll", "cain.judge", "cain.declare"], most: 60 },
};
const AWAITED = [1, 2].map((seat) => new RegExp(`{"seat":${seat},"role":"\\w+","name":"[^"]*","bot":false,"awaited":true`));

function lastPublic(text, known) {
  for (let at = text.length; (at = text.lastIndexOf('"public_n":', at - 1)) > 0; ) {
    if (text[at + 11] !== "n") return parseInt(text.slice(at + 11, at + 20));
  }
  return known;
}

// What one player's stream has brought. `view` is null unless it came with her latest events.
class Feed {
  batches = 0;
  publicN = 0;
  view = null;

  constructor(counts) {
    this.counts = counts;
  }

  heard(text) {
    const viewAt = text.lastIndexOf("event: view\n");
    const events = viewAt < 0 ? text : text.slice(0, viewAt);
    this.view = viewAt < 0 ? null : text.slice(viewAt);
    if (!events.includes("\ndata: ")) return this.wake?.();
    for (let at = 0; (at = events.indexOf("\ndata: ", at) + 1); ) this.counts.heard++;
    this.publicN = lastPublic(events, this.publicN);
    this.batches++;
    this.wake?.();
  }

  async until(condition) {
    while (!condition()) await new Promise((resolve) => (this.wake = resolve));
  }
}

class Lane {
  constructor({ port, game, views }, counts) {
    Object.assign(this, { port, game, views, counts, connection: new Connection(port), ...GAMES[game] });
  }

  headers(player) {
    return `${this.players[player]}idempotency-key: ${randomUUID()}\r\n`;
  }

  post(player, path, body) {
    return this.connection.json("POST", path, this.headers(player), body);
  }

  async register() {
    const { token } = await this.connection.json("POST", "/v1/players", "", { name: "Bench" });
    return `authorization: Bearer ${token}\r\n`;
  }

  async prepare() {
    this.players ??= [await this.register(), await this.register()];
    const { id, invite } = await this.post(0, "/v1/tables", { game: this.game });
    const path = `/v1/tables/${id}`;
    for (const [player, role] of this.roles.entries()) await this.post(player, `${path}/seats`, { role, invite });
    const reply = await this.connection.request("POST", `${path}/commands`, this.headers(0), '{"type":"table.start"}');
    const after = JSON.parse(reply).view.cursor;
    const view = { streamed: "turn", minimal: "always" }[this.views];
    const feeds = [];
    for (const player of this.views === "minimal" ? [0, 1] : [1]) {
      // Only the second player's events are counted.
      const feed = (feeds[player] = new Feed(player ? this.counts : { heard: 0 }));
      const stream = `${path}/stream?after=${after}${view ? `&view=${view}` : ""}`;
      await listen(this.port, stream, this.players[player], (text) => feed.heard(text));
    }
    return { path, reply, feeds };
  }

  choose(player, reply, stuck) {
    const actions = reply.lastIndexOf('"actions":[');
    for (const type of this.prefer ?? []) {
      const at = reply.indexOf(`"command":{"type":"${type}"`, actions);
      if (at >= 0) return commandAt(reply, at);
    }
    const moves = (!this.prefer || stuck) && AWAITED[player].test(reply);
    return moves ? commandAt(reply, reply.indexOf('"command":{', actions)) : null;
  }

  async play({ path, reply, feeds }, timed) {
    const minimal = this.views === "minimal";
    let player = 0;
    let looks = 0;
    let publicN = 0;
    for (let sent = 0; reply.includes('"status":"playing"') && sent < (this.most ?? Infinity); ) {
      const command = this.choose(player, reply, looks > 1);
      if (command) {
        reply = await timed(() => (minimal ? this.sendMinimal(player, path, command, feeds[player]) : this.send(player, path, command)));
        if (!reply) return;
        publicN = minimal ? feeds[player].publicN : lastPublic(reply.slice(0, reply.indexOf('"view":{')), publicN);
        sent++;
        looks = 0;
      } else {
        player = 1 - player;
        const feed = this.views !== "fetched" && feeds[player];
        if (feed) {
          await feed.until(() => feed.publicN >= publicN && feed.view);
          reply = feed.view;
        } else {
          reply = await this.connection.request("GET", path, this.players[player]);
          this.counts.reads++;
        }
        looks++;
      }
    }
  }

  send(player, path, command, headers = "") {
    return this.connection.request("POST", `${path}/commands`, this.headers(player) + headers, command);
  }

  async sendMinimal(player, path, command, feed) {
    const batches = feed.batches;
    await this.send(player, path, command, "prefer: return=minimal\r\n");
    await feed.until(() => feed.batches > batches && feed.view);
    return feed.view;
  }
}

function commandAt(reply, at) {
  return reply.slice(at + '"command":'.length, reply.indexOf(',"deadline":', at));
}

module.exports = { Lane };
