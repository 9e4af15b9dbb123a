// Finding and joining the words of a page.
import { height, holds, middle, union } from "./boxes.js";

const MOST_COMPLETIONS = 5;
const MOST_LINES = 4;
const MOST_NEIGHBOURS = 4;
// In heights of the print. A value's is a single space, so that a quantity is not taken for thousands.
const GAP_IN_A_PHRASE = 1.2;
const GAP_IN_A_VALUE = 0.7;
const MOST_WORDS = { text: 24, code: 9, date: 5, amount: 3, number: 2 };

const plain = (text) =>
	text
		.normalize("NFKD")
		.toLowerCase()
		.replace(/[^\p{L}\p{N}]/gu, "");

export const wordsIn = (words, box) => words.filter((word) => holds(box, middle(word.box)));
export const lines = (words) => [...Map.groupBy(words, (word) => word.line).values()];

export function wordAt(words, point) {
	const padded = ({ box }, by) => [box[0] - by, box[1] - by, box[2] + by, box[3] + by];
	return words.find((word) => holds(word.box, point)) ?? words.find((word) => holds(padded(word, 0.003), point));
}

/** Words as a value for the server to parse. */
export function printedValue(words, page) {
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

/** The words from one on, as far as the next wide gap. `ratio` is the page's width to its height. */
function phrase(words, start, ratio, widestGap = GAP_IN_A_PHRASE) {
	const adjoins = (a, b) => b?.line === a.line && (b.box[0] - a.box[2]) * ratio < widestGap * height(a.box);
	let end = start + 1;
	while (adjoins(words[end - 1], words[end])) end++;
	return words.slice(start, end);
}

/** The words before and after one that are near enough to be part of the same date or number. */
export function neighbours(pages, page, word) {
	const words = pages.read.get(page);
	const from = (start) => phrase(words, start, pages.ratio(page), GAP_IN_A_VALUE);
	const at = words.indexOf(word);
	let start = at;
	while (start > Math.max(0, at - MOST_NEIGHBOURS) && from(start - 1).length > 1) start--;
	return [words.slice(start, at), from(at).slice(1, 1 + MOST_NEIGHBOURS)];
}

/** A phrase, and then it with each further line that is printed close beneath, as in an address. */
function wrappings(words, first, ratio) {
	const runs = [first];
	for (let last = first; last && runs.length < MOST_LINES; ) {
		const [box, line] = [union(last.map((word) => word.box)), last[0].line];
		const beneath = (word) =>
			word.line > line && word.box[1] - box[3] < height(box) && word.box[0] < box[2] && word.box[2] > box[0];
		let start = words.findIndex(beneath);
		while (start > 0 && phrase(words, start - 1, ratio).length > 1) start--;
		last = start >= 0 && phrase(words, start, ratio);
		if (last) runs.push([...runs.at(-1), ...last]);
	}
	return runs;
}

/** Runs of print that begin with what was typed. */
export function completions(pages, field, typed) {
	const wanted = plain(typed);
	const numeric = field.type === "amount" || field.type === "number";
	const key = (run) => plain(run.map((word) => word.text).join("")).replace(numeric ? /^\D+/ : "", "");
	const [found, further] = [new Map(), []];
	const offer = (run, page) => {
		const value = printedValue(run, page);
		if (found.has(value.text))
			found.get(value.text).repeated ||= String(found.get(value.text).box) !== String(value.box);
		else found.set(value.text, value);
	};
	for (const [page, words] of wanted ? pages.read : []) {
		const ratio = pages.ratio(page);
		for (const [at, word] of words.entries()) {
			const start = key([word]);
			if (!start || !(start.startsWith(wanted) || wanted.startsWith(start)) || found.size > 4 * MOST_COMPLETIONS)
				continue;
			const line = phrase(words, at, ratio).slice(0, MOST_WORDS[field.type]);
			const runs = (field.type === "text" ? wrappings(words, line, ratio) : [line]).filter((run) =>
				key(run).startsWith(wanted),
			);
			if (!runs.length) continue;
			const shortest = runs[0].slice(
				0,
				runs[0].findIndex((_, last) => key(runs[0].slice(0, last + 1)).startsWith(wanted)) + 1,
			);
			const [best, ...others] =
				field.type === "text" ? [...runs, shortest] : numeric ? [shortest] : [shortest, runs[0]];
			offer(best, page);
			further.push(...others.map((run) => [run, page]));
		}
	}
	// Every place on the page comes before a second way of reading any one of them.
	for (const [run, page] of further) offer(run, page);
	return [...found.values()].slice(0, MOST_COMPLETIONS);
}

/** Whether one text is the other with a slip mended or a label trimmed off. */
export function alike(first, second) {
	const [a, b] = [plain(first), plain(second)];
	const pairs = [...a].slice(1).map((letter, at) => a[at] + letter);
	return a.length > 3 && pairs.filter((pair) => b.includes(pair)).length >= 0.7 * pairs.length;
}
