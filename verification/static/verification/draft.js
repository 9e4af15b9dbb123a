// One document's values as the person sees them, with undo.
// A place is {field, row}: "total", or "items.amount" with a row's id. Edits are as the API takes them.
import { newId } from "./dom.js";

export const keyOf = ({ field, row = null }) => `${field} ${row ?? ""}`;
export const samePlace = (a, b) => Boolean(a && b) && keyOf(a) === keyOf(b);
export const cellOf = (table, row, column) => ({ field: `${table.name}.${column.name}`, row });
export const own = (object, name) => (object && Object.hasOwn(object, name) ? object[name] : null);

export function setting({ field, row }, value) {
	const { typed, text, page, box } = value ?? {};
	return { field, row: row || undefined, value: value?.value || null, typed, text, page, box };
}

// The server spells out the operation "set", which the screen leaves unsaid.
export const isRowEdit = ({ operation }) => operation === "add_row" || operation === "delete_row";
export const addingRow = (table, row, position) => ({ operation: "add_row", field: table.name, row, position });
export const deletingRow = (table, row) => ({ operation: "delete_row", field: table.name, row });

export class Draft {
	#done = [];
	#undone = [];
	#rowsById = new Map();
	#spareIds = new Map();
	#tablesByPath;

	/** `onCommit(edits)` gets each group of edits, whether made, undone or redone. */
	constructor(form, onCommit) {
		this.onCommit = onCommit;
		this.schema = form.schema;
		this.scalars = form.schema.fields.filter((field) => field.type !== "table");
		this.tables = form.schema.fields.filter((field) => field.type === "table");
		this.definitions = new Map(
			form.schema.fields.flatMap((field) => [
				[field.name, field],
				...field.columns.map((column) => [`${field.name}.${column.name}`, column]),
			]),
		);
		this.#tablesByPath = new Map(
			[...this.definitions.keys()].map((path) => [path, this.definitions.get(path.split(".")[0])]),
		);
		this.fields = form.fields;
	}

	/** Takes the server's values, with the rows that it sent, and lays the edits that it has not seen over them. */
	receive({ fields }, unsent) {
		for (const { name } of this.scalars) this.fields[name] = fields[name];
		for (const table of this.tables) {
			for (const saved of fields[table.name]) {
				const row = this.row(table, saved._id);
				for (const { name } of row ? table.columns : []) row[name] = own(saved, name);
			}
		}
		const isThere = (edit) => !edit.row || this.row(this.tableOf(edit), edit.row);
		for (const edit of unsent) if (!isRowEdit(edit) && isThere(edit)) this.#apply(edit);
	}

	definition = (place) => this.definitions.get(place.field);
	tableOf = (place) => (place?.row ? this.#tablesByPath.get(place.field) : null);
	rows = (table) => this.fields[table.name];

	row(table, id) {
		if (!this.#rowsById.has(table)) this.#rowsById.set(table, new Map(this.rows(table).map((row) => [row._id, row])));
		return this.#rowsById.get(table).get(id);
	}

	/** The id of the blank row under a table, which becomes real when something is put into it. */
	spareRow(table) {
		if (!this.#spareIds.has(table) || this.row(table, this.#spareIds.get(table))) this.#spareIds.set(table, newId());
		return this.#spareIds.get(table);
	}

	/** What is stored at a place. An empty field may still carry a confidence. */
	entry(place) {
		const table = this.tableOf(place);
		return table ? own(this.row(table, place.row), this.definition(place).name) : own(this.fields, place.field);
	}

	value(place) {
		const entry = this.entry(place);
		return entry?.value == null ? null : entry;
	}

	/** Every place in the order of Tab: the fields, then each table's cells and its blank row. None is computed. */
	places() {
		return [
			...this.scalars.map((field) => ({ field: field.name })),
			...this.tables.flatMap((table) => [
				...this.rows(table).flatMap((row) => table.columns.map((column) => cellOf(table, row._id, column))),
				cellOf(table, this.spareRow(table), table.columns[0]),
			]),
		].filter((place) => !this.definition(place).computed);
	}

	/** Makes edits that one undo takes back. A cell in a row that does not exist adds the row. False if none did anything. */
	commit(edits) {
		const reverse = this.#carryOut(edits);
		if (!reverse.length) return false;
		this.#done.push(reverse);
		this.#undone = [];
		return true;
	}

	/** Each returns the place that changed, if there was anything to do. */
	undo = () => this.#travel(this.#done, this.#undone);
	redo = () => this.#travel(this.#undone, this.#done);

	/** Makes again the edits that a stale version held up, except over what has changed since. Gives the rest. */
	recover(edits, { overwrite = false } = {}) {
		const verdicts = new Map();
		const rowExists = new Map();
		const kept = edits.filter((edit) => {
			const table = this.tableOf(edit);
			if (!this.definition(edit)) return false;
			const exists = !table || (rowExists.get(edit.row) ?? Boolean(this.row(table, edit.row)));
			if (isRowEdit(edit)) {
				rowExists.set(edit.row, edit.operation === "add_row");
				return exists === (edit.operation === "delete_row");
			}
			const now = this.value(edit)?.value ?? null;
			if (!verdicts.has(keyOf(edit))) verdicts.set(keyOf(edit), overwrite || now === edit.was || now === edit.value);
			return exists && verdicts.get(keyOf(edit));
		});
		this.commit(
			kept.map((edit) => (isRowEdit(edit) ? { ...edit, position: edit.position ?? undefined } : setting(edit, edit))),
		);
		return edits.filter((edit) => !isRowEdit(edit) && !kept.includes(edit));
	}

	#travel(from, to) {
		const edits = from.pop();
		if (!edits) return null;
		to.push(this.#carryOut(edits));
		return edits.find((edit) => !edit.operation) ?? edits[0];
	}

	#carryOut(edits) {
		const [made, reverse] = [[], []];
		const run = (edit) => {
			reverse.push(this.#reverseOf(edit));
			made.push(edit.operation ? edit : { ...edit, was: this.value(edit)?.value ?? null });
			this.#apply(edit);
		};
		for (const edit of edits) {
			const table = this.tableOf(edit);
			if (this.definition(edit).computed) continue;
			if (!edit.operation && edit.value === null && !this.value(edit)) continue;
			if (!edit.operation && table && !this.row(table, edit.row)) run(addingRow(table, edit.row));
			run(edit);
		}
		if (made.length) this.onCommit(made);
		return reverse.reverse().flat();
	}

	#reverseOf(edit) {
		if (!edit.operation) return [setting(edit, this.value(edit))];
		const table = this.tableOf(edit);
		if (edit.operation === "add_row") return [deletingRow(table, edit.row)];
		const cells = table.columns.map((column) => cellOf(table, edit.row, column));
		const position = this.rows(table).indexOf(this.row(table, edit.row));
		return [addingRow(table, edit.row, position), ...cells.map((cell) => setting(cell, this.value(cell)))];
	}

	#apply(edit) {
		const table = this.tableOf(edit);
		if (edit.operation) {
			const rows = this.rows(table);
			if (edit.operation === "add_row") rows.splice(edit.position ?? rows.length, 0, { _id: edit.row });
			else rows.splice(rows.indexOf(this.row(table, edit.row)), 1);
			this.#rowsById.delete(table);
			return;
		}
		const { value, typed, text, page, box } = edit;
		const holder = table ? this.row(table, edit.row) : this.fields;
		holder[this.definition(edit).name] = value === null ? null : { value, typed, text, page, box, source: "review" };
	}
}
