// Once a row has been corrected, the other rows as they would read in the same way.
import { call } from "../../touchpoint/api.js";
import { byId, counted, debounced, newId, setText } from "../dom.js";
import { addingRow, cellOf, keyOf, own, setting } from "../draft.js";
import { tell } from "../messages.js";
import { bandOf, cellsOf, onSameLine, positionFor } from "./rows.js";

const MOST_EXAMPLES = 20;

export class Proposals {
	#offer = null;
	#declined = new Set();
	#asked = 0;
	// Every row that each table has had, by id, so that a deleted one is not proposed again.
	#everyRow = new Map();

	/** @param {import("../workspace.js").Workspace} workspace */
	constructor(workspace) {
		this.workspace = workspace;
	}

	open() {
		const { draft } = this.workspace;
		this.#declined.clear();
		this.#everyRow = new Map(
			draft.tables.map((table) => [table, new Map(draft.rows(table).map((row) => [row._id, row]))]),
		);
		this.withdraw();
	}

	noteEdits(edits) {
		const { draft } = this.workspace;
		for (const edit of edits) {
			const table = draft.tableOf(edit);
			const row = table && draft.row(table, edit.row);
			if (row) this.#everyRow.get(table).set(row._id, row);
		}
		this.withdraw();
	}

	/** The proposed value for a cell, as an edit. */
	at = (place) => this.#offer?.cells.get(keyOf(place));
	/** The ids of the rows that would be added to a table. */
	newRows = (table) => (this.#offer?.table === table ? this.#offer.added : []);

	withdraw() {
		this.#asked++;
		this.#offer = null;
		byId("proposal").hidden = true;
		this.workspace.viewer.mark("proposed", []);
	}

	afterEdit = debounced(async (table) => {
		// The server must have parsed what was typed before it can serve as an example.
		await this.workspace.autosave.flush();
		if (!this.#declined.has(table)) this.#ask(table);
	}, 350);

	decline() {
		this.#declined.add(this.#offer?.table);
		this.withdraw();
		this.#draw();
	}

	/** Takes what is on offer. With nothing on offer it asks, by the example of the focused row too. */
	async accept(table) {
		const { workspace } = this;
		workspace.editor.commit();
		if (this.#offer) {
			const { edits, table: offered } = this.#offer;
			this.#declined.add(offered);
			return workspace.draft.commit(edits);
		}
		await workspace.autosave.flush();
		if (table && !(await this.#ask(table, workspace.place.row)))
			tell("Nothing to propose. Fill one row from the page first.");
	}

	async #ask(table, focusedRow) {
		const { draft, pages, form } = this.workspace;
		if (!form || !draft.tables.includes(table)) return false;
		const isExample = (row) => row._id === focusedRow || cellsOf(table, row).some((cell) => cell.source === "review");
		const examples = draft.rows(table).filter(isExample);
		if (!examples.length) return false;
		const asked = ++this.#asked;
		const rows = examples.slice(0, MOST_EXAMPLES);
		const answer = await call("POST", `${pages.base}rows/`, { type: form.type, table: table.name, rows }).catch(
			() => null,
		);
		if (!answer || asked !== this.#asked) return asked !== this.#asked;
		const deleted = [...this.#everyRow.get(table).values()].filter((row) => !draft.row(table, row._id));
		const corrected = this.#correctedColumns(table, examples);
		const edits = editsFor(table, answer.rows, { rows: draft.rows(table), examples, deleted, corrected });
		if (edits.length) this.#show(table, edits);
		return edits.length > 0;
	}

	#show(table, edits) {
		const sets = edits.filter((edit) => !edit.operation);
		const added = edits.filter((edit) => edit.operation).map((edit) => edit.row);
		const changed = sets.filter((edit) => !added.includes(edit.row)).length;
		this.#offer = { table, edits, added, cells: new Map(sets.map((edit) => [keyOf(edit), edit])) };
		const parts = [added.length && counted(added.length, "more row"), changed && counted(changed, "changed cell")];
		setText(byId("proposal-text"), `Proposed: ${parts.filter(Boolean).join(" and ")}`);
		byId("proposal").hidden = false;
		this.workspace.viewer.mark("proposed", sets);
		this.#draw();
	}

	#draw() {
		this.workspace.editor.refresh();
		this.workspace.draw();
	}

	/** The columns in which the person has changed a value that the form came with. */
	#correctedColumns(table, examples) {
		const { draft, editor } = this.workspace;
		const isCorrected = (place) =>
			editor.firstSeen.get(keyOf(place)) && editor.firstSeen.get(keyOf(place)).value !== draft.value(place)?.value;
		return table.columns.filter((column) => examples.some((row) => isCorrected(cellOf(table, row._id, column))));
	}
}

/**
 * A proposed row updates the row at its place on the page, so that what was right stays the machine's.
 * A filled cell changes only in a column that the person has had to correct.
 */
function editsFor(table, proposed, { rows, examples, deleted, corrected }) {
	const known = rows.map((row) => ({
		row,
		band: bandOf(cellsOf(table, row)),
		isExample: examples.some(({ _id }) => _id === row._id),
	}));
	const bands = known.map(({ band }) => band);
	const gone = deleted.map((row) => ({ row, band: bandOf(cellsOf(table, row)) }));
	const unused = table.columns.filter((column) => examples.every((row) => !own(row, column.name)));
	const equalCells = (a, b) =>
		table.columns.filter(({ name }) => own(a, name) && own(a, name).value === own(b, name)?.value).length;
	return proposed.flatMap((next) => {
		const band = bandOf(cellsOf(table, next));
		const free = known.filter((each) => !each.taken);
		const likeness = ({ row }) => equalCells(row, next) / (cellsOf(table, row).length || 1);
		const match =
			free.find((each) => onSameLine(each.band, band)) ??
			free
				.filter((each) => !each.band && !each.isExample && likeness(each) >= 0.5)
				.sort((a, b) => likeness(b) - likeness(a))[0];
		if (match) match.taken = true;
		const wasDeleted = () => gone.some((each) => (each.band ? onSameLine(each.band, band) : likeness(each) >= 0.5));
		if (match ? match.isExample : wasDeleted()) return [];
		const id = match?.row._id ?? newId();
		const sets = table.columns.flatMap((column) => {
			const [old, value] = [own(match?.row, column.name), own(next, column.name)];
			const differs = value ? value.value !== old?.value : old && unused.includes(column);
			return differs && (!old || corrected.includes(column)) ? [setting(cellOf(table, id, column), value)] : [];
		});
		if (match) return sets;
		const position = positionFor(bands, band);
		bands.splice(position, 0, band);
		return [addingRow(table, id, position), ...sets];
	});
}
