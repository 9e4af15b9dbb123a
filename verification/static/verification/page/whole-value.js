// The date or number that a clicked word is part of. It goes by shape alone, so it needs no server.
import { neighbours } from "./words.js";

// Spaces between thousands go with a decimal comma: "2 100.00" is a quantity and a price.
const GROUPED_NUMBER = /^[^\d\s]{0,4}\d{1,3}( \d{3})+(,\d+)?[^\d\s]{0,4}$/;
// N is a number of one or two digits, Y one of four and M a word, in the order of preference.
const DATE_SHAPES = ["NMY", "MNY", "YMN", "NNY", "YNN", "NMN", "MNN", "NNN"];

function dateShape(text) {
	// Short words join the parts of a date, as in "15th of March" and "15 de marzo del 2024".
	const parts = (text.match(/\d+|[\p{L}\p{M}]{3,}/gu) ?? []).filter((part) => part.toLowerCase() !== "del");
	return parts
		.map((part) => (/^\d\d?$/.test(part) ? "N" : /^\d{4}$/.test(part) ? "Y" : /\d/.test(part) ? "?" : "M"))
		.join("");
}

export function wholeValue(field, pages, page, word) {
	const [before, after] = neighbours(pages, page, word);
	const words = [...before, word, ...after];
	const runs = [];
	for (let start = 0; start <= before.length; start++) {
		for (let end = before.length + 1; end <= words.length; end++) runs.push(words.slice(start, end));
	}
	runs.sort((a, b) => a.length - b.length);
	const text = (run) => run.map((each) => each.text).join(" ");
	// A number is the most words, since the last group of "137 660,50" is a number by itself.
	if (field.type !== "date") return runs.findLast((run) => GROUPED_NUMBER.test(text(run))) ?? [word];
	if (DATE_SHAPES.includes(dateShape(word.text))) return [word];
	return DATE_SHAPES.map((shape) => runs.find((run) => dateShape(text(run)) === shape)).find(Boolean) ?? [word];
}
