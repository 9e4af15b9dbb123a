// The open document: its pages, form and table, and the one place that has the focus.
import { Checks, TYPE } from "./checks.js";
import { byId, setText } from "./dom.js";
import { Draft, isRowEdit, keyOf, samePlace } from "./draft.js";
import { isParsed } from "./form/display.js";
import { Editor } from "./form/editor.js";
import { Fields } from "./form/fields.js";
import { drawNotices, tell } from "./messages.js";
import { Pages } from "./page/pages.js";
import { listenForPicks } from "./page/picking.js";
import { wholeValue } from "./page/whole-value.js";
import { joined, lines, printedValue } from "./page/words.js";
import { suggestionNotices } from "./suggestions.js";
import { Grid } from "./table/grid.js";
import { Proposals } from "./table/proposals.js";
import { bandOf, cellsOf, fillingColumn } from "./table/rows.js";

export class Workspace {
	/** @type {any} */
	form = null;
	/** @type {import("./form/types.js").TypeChooser} */
	types;
	place = null;
	// Settles once what was last clicked or dragged is in the draft.
	picking = null;
	// The ids of the suggestions that have been applied or dismissed.
	answered = new Set();
	editor = new Editor(this);
	fields = new Fields(this);
	proposals = new Proposals(this);
	grid = new Grid(this);
	#isDrawn = true;

	/** @param {import("./page/viewer.js").Viewer} viewer */
	constructor(viewer, blind) {
		this.viewer = viewer;
		this.blind = blind;
		listenForPicks(viewer, (pick) => {
			this.picking = this.#take(pick);
		});
		viewer.addEventListener("rotate", () => this.editor.refresh());
		// Switching to another window is not leaving the field.
		addEventListener(
			"focusout",
			(event) => event.target !== document.activeElement && event.target === this.editor.input && this.editor.commit(),
		);
	}

	open(form, autosave) {
		const samePages = form.document === this.form?.document;
		this.form = form;
		this.autosave = autosave;
		this.place = null;
		this.draft = new Draft(form, (edits) => this.#committed(edits));
		this.checks = new Checks(this.draft, { blind: this.blind, reopened: form.reopened });
		this.checks.receive(form);
		for (const part of [this.editor, this.fields, this.grid, this.proposals]) part.open();
		setText(byId("file"), form.file);
		byId("file").title = form.file;
		if (!this.blind) byId("file").href = `/documents/${form.document}/`;
		if (!samePages) {
			this.pages = new Pages(form);
			this.viewer.open(this.pages);
		}
		this.#drawValues();
		this.focus(this.checks.next() ?? this.draft.places()[0] ?? TYPE);
	}

	close() {
		this.editor.end();
		this.proposals.withdraw();
		this.form = this.place = this.grid.table = null;
	}

	/** Where the person is, and what they are in the middle of typing, for `resume` after a reload. */
	suspend() {
		return { place: this.place, typed: this.editor.takeTyped() };
	}

	/** False if the reloaded form has no such place. */
	resume({ place, typed }) {
		const table = this.draft.tableOf(place);
		if (place && place !== TYPE && !this.draft.definition(place)) return false;
		this.focus(table && !this.draft.row(table, place.row) ? { ...place, row: this.draft.spareRow(table) } : place);
		if (typed !== null) this.editor.type(typed);
		return true;
	}

	/** Takes the server's word on the draft: parsed values, and what it holds against them. */
	receive(state, unsent) {
		Object.assign(this.form, { suggestions: state.suggestions, matches: state.matches });
		this.draft.receive(state, unsent);
		// Concerns name rows by position. If rows have moved since, the next answer brings the right ones.
		if (!unsent.some(isRowEdit)) this.checks.receive(state);
		this.redraw();
	}

	/** With no place, the focus goes to Approve. */
	focus(place) {
		this.editor.commit();
		const table = this.draft.definitions.get(place?.field);
		if (table?.type === "table") place = this.checks.firstCell(table);
		this.place = place && (place.field === TYPE.field ? TYPE : { field: place.field, row: place.row });
		if (!place || this.place === TYPE) this.editor.end();
		if (!place) byId("approve").focus();
		else (this.place === TYPE ? this.types : place.row ? this.grid : this.fields).focus(this.place);
		this.#isDrawn = true;
		this.draw();
		this.light(this.editor.place && this.editor.located);
	}

	/** Tab's move. False at the start of the form, where the browser takes over. */
	step(direction) {
		this.editor.commit();
		const places = [TYPE, ...this.draft.places()];
		const inBlankRow = places.findIndex((place) => place.row && place.row === this.place?.row);
		const at = [places.findIndex((place) => samePlace(place, this.place)), inBlankRow, places.length].find(
			(index) => index >= 0,
		);
		if (at + direction < 0) return false;
		this.focus(places[at + direction] ?? null);
		return true;
	}

	accept() {
		this.editor.commit();
		this.checks.accept(this.place);
		this.focus(this.checks.next(this.place) ?? null);
	}

	/** Goes to what an undo or redo changed. Its row may be gone. */
	follow(place) {
		const table = this.draft.tableOf(place);
		if (!table) return this.focus(place);
		const gone = !this.draft.row(table, place.row);
		const field = place.operation ? `${table.name}.${table.columns[0].name}` : place.field;
		this.focus({ field, row: gone ? this.draft.spareRow(table) : place.row });
	}

	light(value) {
		const table = this.draft.tableOf(this.place);
		const band = table && bandOf(cellsOf(table, this.draft.row(table, this.place.row)));
		this.viewer.mark("band", [band]);
		this.viewer.mark("lit", [value]);
		this.viewer.reveal((value?.box ? value : band) ?? undefined);
	}

	draw() {
		const open = this.checks.open();
		this.types.draw();
		this.fields.draw(open);
		this.grid.draw();
		setText(
			byId("to-check"),
			this.blind ? "Key in what the page says" : open.length ? `${open.length} to check` : "Nothing left to check",
		);
		byId("to-check").classList.toggle("done", !open.length && !this.blind);
		setText(byId("saved"), this.autosave.unsent.length ? "Saving…" : "Saved");
	}

	#committed(edits) {
		this.autosave.add(edits);
		for (const edit of edits) this.checks.accept(edit);
		this.proposals.noteEdits(edits);
		const table = this.draft.tableOf(edits.findLast((edit) => !edit.operation));
		// An audit checks the machine, so it must not start from the machine's reading of the rows.
		if (table && !this.blind) this.proposals.afterEdit(table);
		this.redraw();
	}

	redraw() {
		this.#drawValues();
		// An edit is mostly followed by a move, which draws everything anyway.
		this.#isDrawn = false;
		queueMicrotask(() => {
			if (this.#isDrawn || !this.form) return;
			this.editor.refresh();
			this.draw();
			if (this.editor.place) this.viewer.mark("lit", [this.editor.located]);
		});
	}

	#drawValues() {
		const { draft } = this;
		this.viewer.mark(
			"values",
			draft.places().map((place) => draft.value(place)),
		);
		drawNotices(this.form, this.checks.concerns, suggestionNotices(this));
	}

	async #take({ page, words, box, adds, rereads }) {
		const { draft, editor, pages } = this;
		const place = editor.place;
		if (!place) return tell("Go to a field first, then click a word or drag a box.");
		const field = draft.definition(place);
		// A tick is not text, so a pick only says where the box stands.
		if (field.type === "flag")
			return editor.put({ value: draft.value(place)?.value ?? "true", page, box: box ?? words[0].box });
		if (box && (rereads || !words.length)) {
			this.viewer.mark("reading", [{ page, box, label: "Reading…" }]);
			words = await pages
				.recognise(page, box)
				.catch((error) => tell(`The box could not be read. ${error.message}`, "error"));
			if (draft !== this.draft || this.autosave.closed) return;
			this.viewer.mark("reading", []);
			if (!words?.length) return words && tell("No print was found in that box.");
		}
		if (!box && !adds && isParsed(field)) words = wholeValue(field, pages, page, words[0]);
		if (adds) editor.commit();
		else if (place === editor.place) editor.revert();
		if (place.row && !adds && lines(words).length > 1) draft.commit(fillingColumn(draft, place, page, words));
		else editor.put(joined(adds ? draft.value(place) : null, printedValue(words, page)), place);
		if (keyOf(place) === keyOf(this.place ?? TYPE)) editor.input.focus({ preventScroll: true });
	}
}
