// Operations on a table's rows. Each returns edits for the draft to commit together.
import { newId } from "../dom.js";
import { addingRow, cellOf, deletingRow, own, setting } from "../draft.js";
import { height, level, union } from "../page/boxes.js";
import { joined, lines, printedValue, wordsIn } from "../page/words.js";

const SAME_LINE = 0.4;

export const cellsOf = (table, row) => table.columns.map((column) => own(row, column.name)).filter(Boolean);

/** Where a row stands: the page of its first marked cell, and its cells' box there. */
export function bandOf(cells) {
	const marked = cells.filter((cell) => cell.box);
	const page = marked[0]?.page;
	return marked.length
		? { page, box: union(marked.filter((cell) => cell.page === page).map((cell) => cell.box)) }
		: null;
}

export const onSameLine = (a, b) => Boolean(a && b) && a.page === b.page && level(a.box, b.box) > SAME_LINE;
const isBelow = (a, b) => Boolean(a && b) && (a.page - b.page || a.box[1] - b.box[1]) > 0;

/** Where a new row at that place on the page belongs, among rows at these bands. */
export function positionFor(bands, band) {
	const below = bands.findIndex((other) => isBelow(other, band));
	return below < 0 ? bands.length : below;
}

/** Text is joined. Of other values the topmost stays. */
export function merging(table, [first, ...others]) {
	const sets = table.columns.flatMap((column) => {
		const values = [first, ...others].map((row) => own(row, column.name)).filter(Boolean);
		const merged = column.type === "text" ? values.reduce(joined, null) : values[0];
		return merged && merged !== own(first, column.name) ? [setting(cellOf(table, first._id, column), merged)] : [];
	});
	return [...sets, ...others.map((row) => deletingRow(table, row._id))];
}

/** Moves what follows the first printed line of each cell into a new row below. */
export function splittingLines(draft, table, row, pages) {
	const id = newId();
	const sets = table.columns.flatMap((column) => {
		const { page, box } = own(row, column.name) ?? {};
		const [first, ...rest] = box ? lines(wordsIn(pages.read.get(page) ?? [], box)) : [];
		if (!rest.length) return [];
		return [
			setting(cellOf(table, row._id, column), printedValue(first, page)),
			setting(cellOf(table, id, column), printedValue(rest.flat(), page)),
		];
	});
	return sets.length ? [addingRow(table, id, draft.rows(table).indexOf(row) + 1), ...sets] : [];
}

export function splittingText(draft, place, before, after) {
	const [table, id] = [draft.tableOf(place), newId()];
	return [
		addingRow(table, id, draft.rows(table).indexOf(draft.row(table, place.row)) + 1),
		setting(place, { value: before.trim(), typed: true }),
		setting({ field: place.field, row: id }, { value: after.trim(), typed: true }),
	];
}

/** Tab-separated text as spreadsheets copy it, where a cell with a line break is in quotes. */
export function parseCopied(text) {
	const rows = [[]];
	const cell = /(?:"((?:[^"]|"")*)"(?=[\t\n]|$)|([^\t\n]*))([\t\n]|$)/gy;
	for (const [, quoted, bare, end] of text.replace(/\r\n?/g, "\n").replace(/\n+$/, "").matchAll(cell)) {
		rows.at(-1).push((quoted?.replaceAll('""', '"') ?? bare).trim());
		if (!end) break;
		if (end === "\n") rows.push([]);
	}
	return rows;
}

/** Empty lines, and a first line that only repeats the columns' names, are left out. */
export function pasting(draft, table, top, left, copied) {
	const columns = table.columns.slice(left);
	const names = (text, at) =>
		[columns[at]?.title, columns[at]?.name].some((name) => name?.toLowerCase() === text.toLowerCase());
	const filled = copied.filter(
		(texts, at) => (texts.length === 1 || texts.some(Boolean)) && !(at === 0 && texts.every(names)),
	);
	return filled.flatMap((texts, down) => {
		const id = draft.rows(table)[top + down]?._id ?? newId();
		return texts
			.slice(0, columns.length)
			.map((value, at) => setting(cellOf(table, id, columns[at]), { value, typed: true }));
	});
}

/** Each dragged line goes to the row printed beside it, or continues the text above, or is a new row. */
export function fillingColumn(draft, place, page, words) {
	const [table, column] = [draft.tableOf(place), draft.definition(place)];
	const slots = draft.rows(table).map((row) => {
		const others = cellsOf(table, row).filter((cell) => cell !== own(row, column.name));
		return {
			id: row._id,
			band: bandOf(others) ?? bandOf(cellsOf(table, row)),
			anchored: Boolean(bandOf(others)),
			words: [],
		};
	});
	const start = slots.findIndex((slot) => slot.id === place.row);
	const unplaced = start < 0 ? [] : slots.slice(start).filter((slot) => !slot.band);
	const edits = [];
	let previous = null;
	for (const line of lines(words)) {
		const band = printedValue(line, page);
		const beside = slots.filter((slot) => !slot.isNew && onSameLine(slot.band, band));
		const wraps =
			column.type === "text" && previous?.anchored && band.box[1] - previous.words.at(-1).box[3] < height(band.box);
		let slot = beside.find((each) => !each.words.length) ?? beside[0] ?? (wraps ? previous : unplaced.shift());
		if (!slot) {
			const position = positionFor(
				slots.map((each) => each.band),
				band,
			);
			slot = { id: newId(), band, isNew: true, words: [] };
			slots.splice(position, 0, slot);
			edits.push(addingRow(table, slot.id, position));
		}
		slot.words.push(...line);
		previous = slot;
	}
	const filled = slots.filter((slot) => slot.words.length);
	return [
		...edits,
		...filled.map((slot) => setting({ field: place.field, row: slot.id }, printedValue(slot.words, page))),
	];
}
