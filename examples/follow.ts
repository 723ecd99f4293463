// Prints a table's story as it happens, and resumes when the connection drops. It saves the public feed
// and two receipts in TABLE.evidence.json for `vespers verify --evidence`, and compares the record with them.
//
//   npx openapi-typescript openapi/vespers.json -o examples/vespers.d.ts
//   npx tsc --strict --target es2022 --module nodenext --outDir build examples/follow.ts
//   node --input-type=module -e 'import("./build/follow.js").then((m) => m.follow(URL, TABLE, TOKEN))'
import type { components } from "./vespers.js";

type Schemas = components["schemas"];

// As a plain string, the name needs no type definitions for Node.js.
const { writeFile } = await import("node:fs/promises" as string);

async function* frames(body: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<Schemas["FeedEvent"]> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (pending + read.value).split("\n");
    pending = lines.pop() ?? "";
    for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
  }
}

function tell(event: Schemas["FeedEvent"]): void {
  // `data` is open in the envelope. As an `EventData`, its `type` narrows it.
  const data = event.data as unknown as Schemas["EventData"];
  const dice = event.rolls.map((roll) => ` [${roll.dice.join(" ")}]`).join("");
  console.log(`${event.n} ${event.text}${dice}`);
  if (data.type === "table.finished") console.log(`Winning seats: ${data.winners.join(", ") || "none"}`);
}

/** What a feed and a record both say of an event, with keys in one order. */
function publicPart({
  public_n,
  at,
  type,
  seat,
  text,
  rolls,
  data,
}: Omit<Schemas["FeedEvent"], "table">): string {
  const sorted = (_: string, value: unknown) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify([public_n, at, type, seat, text, rolls, data], sorted);
}

async function* feed(path: string, token: string): AsyncGenerator<Schemas["FeedEvent"]> {
  for (let last = 0; ; await new Promise((resolve) => setTimeout(resolve, 1000))) {
    const headers = { Authorization: `Bearer ${token}`, "Last-Event-ID": String(last) };
    const response = await fetch(`${path}/stream`, { headers }).catch(() => null);
    if (response?.status === 204) return;
    if (!response?.body || response.status === 429 || response.status >= 500) continue;
    if (!response.ok) throw new Error(((await response.json()) as Schemas["Problem"]).detail);
    try {
      for await (const event of frames(response.body)) {
        yield event;
        last = event.n;
      }
    } catch {
      // The connection broke. The next request resumes after `last`.
    }
  }
}

export async function follow(url: string, table: string, token: string): Promise<void> {
  const path = `${url}/v1/tables/${table}`;
  async function get<Reply>(route: string): Promise<Reply> {
    const response = await fetch(path + route, { headers: { Authorization: `Bearer ${token}` } });
    if (!response.ok) throw new Error(((await response.json()) as Schemas["Problem"]).detail);
    return response.json();
  }
  const events: Schemas["FeedEvent"][] = [];
  const receipts: Schemas["Receipt"][] = [];
  async function save(): Promise<void> {
    // The feed is worth keeping even if no receipt comes.
    await get<Schemas["Receipt"]>("/receipt").then((receipt) => receipts.push(receipt), console.error);
    await writeFile(
      `${table}.evidence.json`,
      JSON.stringify({ format: "vespers-evidence/1", table, events, receipts }),
    );
  }

  const late = ["finished", "abandoned"].includes((await get<Schemas["TableView"]>("")).status);
  for await (const event of feed(path, token)) {
    tell(event);
    if (event.public_n) events.push(event);
    if (event.type === "table.started" && !late) await save();
  }
  if (late) return console.log("The game had already ended, so this feed is no evidence of how it went.");
  await save();
  const record = await get<Schemas["Record"]>("/record");
  const recorded = new Set(record.events.map(publicPart));
  const lost = events.find((event) => !recorded.has(publicPart(event)));
  if (lost) throw new Error(`The record differs at public event ${lost.public_n}: ${lost.text}`);
  console.log(`The record agrees with all ${events.length} public events saved during play.`);
}
