// The server alone parses values, so what the screen shows cannot differ from what is saved.
import { call } from "../../touchpoint/api.js";
import { neighbours } from "../page/words.js";

const GIVE_UP_AFTER = 2000;

/** Resolves to null if the service cannot be reached. */
export function understand(form, place, asked) {
  const url = `/api/v1/document-types/${encodeURIComponent(form.type)}/understand/`;
  return call("POST", url, { field: place.field, ...asked }, { signal: AbortSignal.timeout(GIVE_UP_AFTER) }).catch(() => null);
}

/** The words of the whole date or number that a clicked word is part of. */
export async function wholeValue(form, place, pages, page, word) {
  const [before, after] = neighbours(pages, page, word);
  const texts = (words) => words.map(({ text }) => text);
  const taken = before.length + after.length && (await understand(form, place, { text: word.text, before: texts(before), after: texts(after) }));
  return taken ? [...before.slice(before.length - taken.before), word, ...after.slice(0, taken.after)] : [word];
}
