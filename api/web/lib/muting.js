// The tables of which her channels say nothing.
import { get, request } from "./api.js";
import { tick } from "./fields.js";
import { act, inTurn } from "./notices.js";

/** Their names by their ids. @returns {Promise<Map<string, string>>} */
export async function loadMuted() {
  /** @type {Api["MutedTableList"]} */
  const { items } = await get("/v1/me/muted-tables");
  return new Map(items.map(({ table, name }) => [table, name]));
}

/** @param {string} label @param {{id: string, name: string}} table @param {Map<string, string>} muted */
export function muteChoice(label, { id, name }, muted) {
  const show = (/** @type {boolean} */ quiet) => (quiet ? muted.set(id, name) : muted.delete(id));
  return tick(label, muted.has(id), async (quiet) => {
    show(quiet);
    const send = () => act(() => request(quiet ? "PUT" : "DELETE", `/v1/me/muted-tables/${id}`));
    if (!(await inTurn(send))) show(!quiet);
  });
}
