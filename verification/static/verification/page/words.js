// Finding and joining the words of a page.
import { height, holds, middle, union } from "./boxes.js";

const MOST_COMPLETIONS = 5;
const MOST_WORDS = { text: 24, code: 9, date: 5, amount: 3, number: 2 };

const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export const wordsIn = (words, box) => words.filter((word) => holds(box, middle(word.box)));
export const lines = (words) => [...Map.groupBy(words, (word) => word.line).values()];

export function wordAt(words, point) {
  const padded = ({ box }, by) => [box[0] - by, box[1] - by, box[2] + by, box[3] + by];
  return words.find((word) => holds(word.box, point)) ?? words.find((word) => holds(padded(word, 0.003), point));
}

/** Words as a value for the server to parse. */
export function valueOf(words, page) {
  const text = words.map((word) => word.text).join(" ");
  return { value: text, text, typed: true, page, box: union(words.map((word) => word.box)) };
}

/** One value that reads as both, with the first's place if they are on different pages. */
export function joined(first, second) {
  if (!first || !second) return first ?? second;
  const together = first.box && second.box && first.page === second.page;
  return {
    value: `${first.value} ${second.value}`,
    text: together ? `${first.text ?? first.value} ${second.text ?? second.value}` : null,
    typed: true,
    page: first.page,
    box: together ? union([first.box, second.box]) : first.box,
  };
}

/** Runs of print that begin with what was typed: up to the next wide gap, and no further than needed. */
export function completions(pages, field, typed) {
  const wanted = plain(typed);
  const numeric = field.type === "amount" || field.type === "number";
  const key = (run) => plain(run.map((word) => word.text).join("")).replace(numeric ? /^\D+/ : "", "");
  const found = new Map();
  for (const [page, words] of wanted ? pages.read : []) {
    const [width, tall] = pages.sizes[page - 1];
    const adjoins = (a, b) => b?.line === a.line && (b.box[0] - a.box[2]) * width < 1.2 * height(a.box) * tall;
    for (const [at, word] of words.entries()) {
      const start = key([word]);
      if (!start || !(start.startsWith(wanted) || wanted.startsWith(start))) continue;
      const run = [word];
      while (run.length < MOST_WORDS[field.type] && adjoins(run.at(-1), words[at + run.length])) run.push(words[at + run.length]);
      const needed = run.findIndex((_, last) => key(run.slice(0, last + 1)).startsWith(wanted)) + 1;
      if (!needed) continue;
      for (const length of field.type === "text" ? [run.length, needed] : numeric ? [needed] : [needed, run.length]) {
        const value = valueOf(run.slice(0, length), page);
        if (found.has(value.text)) found.get(value.text).repeated ||= String(found.get(value.text).box) !== String(value.box);
        else found.set(value.text, value);
      }
    }
  }
  return [...found.values()].slice(0, MOST_COMPLETIONS);
}

/** Whether one text is the other with a slip mended or a label trimmed off. */
export function alike(first, second) {
  const [a, b] = [plain(first), plain(second)];
  const pairs = [...a].slice(1).map((letter, at) => a[at] + letter);
  return a.length > 3 && pairs.filter((pair) => b.includes(pair)).length >= 0.7 * pairs.length;
}
