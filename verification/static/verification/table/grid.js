// A table as a spreadsheet. Only the rows in view exist, and one input moves from cell to cell.
import { byId, clamp, counted, make, setText, updateChildren } from "../dom.js";
import { cellOf, samePlace } from "../draft.js";
import { editable, isNumeric } from "../form/display.js";

const ROW = 28;
const OVERSCAN = 4;
const WIDTHS = { text: "minmax(170px, 3fr)", code: "minmax(110px, 1.3fr)", choice: "minmax(110px, 1.3fr)" };

export class Grid {
	input = byId("cell");
	scroller = byId("grid-scroller");
	table = null;
	// The other corner of a selection that reaches beyond the focused cell, as [row, column].
	anchor = null;

	/** @param {import("../workspace.js").Workspace} workspace */
	constructor(workspace) {
		this.workspace = workspace;
		this.scroller.addEventListener("scroll", () => this.#drawRows(), { passive: true });
		new ResizeObserver(() => this.draw()).observe(this.scroller);
		this.input.onfocus = () => this.isFocused || workspace.focus(workspace.checks.firstCell(this.table));
		byId("grid-rows").onmousedown = (event) => {
			const cell = event.target.closest("[data-column]");
			event.preventDefault();
			if (cell) this.move(Number(cell.parentNode.dataset.row), Number(cell.dataset.column), event.shiftKey);
		};
		resizing(byId("tables"), byId("table-edge"));
	}

	get rows() {
		return this.workspace.draft.rows(this.table);
	}

	get isFocused() {
		return Boolean(this.table) && this.workspace.draft.tableOf(this.workspace.place) === this.table;
	}

	/** The focused cell as [row, column]. The blank row comes after the last. */
	get position() {
		const { place, draft } = this.workspace;
		const at = this.rows.findIndex((row) => row._id === place.row);
		return [at < 0 ? this.rows.length : at, this.table.columns.indexOf(draft.definition(place))];
	}

	get selection() {
		const [[row, column], [otherRow, otherColumn]] = [this.position, this.anchor ?? this.position];
		return {
			top: Math.min(row, otherRow),
			bottom: Math.max(row, otherRow),
			left: Math.min(column, otherColumn),
			right: Math.max(column, otherColumn),
		};
	}

	placeAt(row, column) {
		const id = this.rows[Math.max(0, row)]?._id ?? this.workspace.draft.spareRow(this.table);
		return cellOf(this.table, id, this.table.columns[clamp(column, 0, this.table.columns.length - 1)]);
	}

	move(row, column, extending = false) {
		const anchor = extending && this.isFocused ? (this.anchor ?? this.position) : null;
		this.workspace.editor.commit();
		this.workspace.focus(this.placeAt(row, column));
		if (!anchor) return;
		this.anchor = anchor;
		this.draw();
	}

	open() {
		const { tables } = this.workspace.draft;
		const table = tables.find(({ role }) => role === "line_items") ?? tables[0];
		byId("tables").hidden = !table;
		this.table = null;
		if (table) this.#show(table);
	}

	focus(place) {
		const { draft, editor } = this.workspace;
		if (draft.tableOf(place) !== this.table) this.#show(draft.tableOf(place));
		this.anchor = null;
		this.#placeInput();
		editor.begin(this.input, place, byId("table-side"));
		this.input.focus({ preventScroll: true });
		this.#sizeRows();
		const top = this.position[0] * ROW;
		this.scroller.scrollTop = clamp(this.scroller.scrollTop, top + 2 * ROW - this.scroller.clientHeight, top);
		const { offsetLeft, offsetWidth } = this.input;
		this.scroller.scrollLeft = clamp(
			this.scroller.scrollLeft,
			offsetLeft + offsetWidth - this.scroller.clientWidth,
			offsetLeft - 40,
		);
	}

	draw() {
		if (!this.table) return;
		this.#sizeRows();
		setText(byId("table-count"), counted(this.rows.length, "row"));
		this.#placeInput();
		this.#drawRows();
	}

	#sizeRows() {
		const lines = this.rows.length + 1 + this.workspace.proposals.newRows(this.table).length;
		byId("grid-rows").style.height = `${lines * ROW}px`;
		byId("grid").setAttribute("aria-rowcount", lines + 1);
		byId("tables").style.setProperty("--lines", lines);
		byId("tables").classList.toggle("focused", this.isFocused);
	}

	#show(table) {
		this.table = table;
		this.anchor = null;
		setText(byId("table-title"), table.title);
		const { draft, checks } = this.workspace;
		const switchTo = (other) =>
			make(
				"button",
				{
					type: "button",
					class: "small quiet",
					tabindex: -1,
					onclick: () => this.workspace.focus(checks.firstCell(other)),
				},
				other.title,
			);
		byId("other-tables").replaceChildren(...draft.tables.filter((other) => other !== table).map(switchTo));
		byId("grid").style.setProperty(
			"--columns",
			`36px ${table.columns.map((column) => WIDTHS[column.type] ?? "minmax(96px, 1fr)").join(" ")}`,
		);
		byId("grid-head").replaceChildren(
			make("div", { role: "columnheader" }, "#"),
			...table.columns.map((column) =>
				make("div", { role: "columnheader", class: isNumeric(column) && "number", title: column.title }, column.title),
			),
		);
		this.scroller.scrollTo(0, 0);
	}

	#placeInput() {
		this.input.classList.toggle("away", !this.isFocused);
		if (!this.isFocused) return;
		const [row, column] = this.position;
		this.input.classList.toggle("proposed", Boolean(this.workspace.proposals.at(this.workspace.place)));
		const { offsetLeft, offsetWidth } = byId("grid-head").children[column + 1];
		Object.assign(this.input.style, {
			top: `${(row + 1) * ROW}px`,
			left: `${offsetLeft}px`,
			width: `${offsetWidth}px`,
		});
		this.input.classList.toggle("number", isNumeric(this.table.columns[column]));
		this.input.setAttribute("aria-label", `${this.table.columns[column].title}, row ${row + 1}`);
	}

	#drawRows() {
		if (!this.table) return;
		const ids = [
			...this.rows.map((row) => row._id),
			this.workspace.draft.spareRow(this.table),
			...this.workspace.proposals.newRows(this.table),
		];
		const first = Math.max(0, Math.floor(this.scroller.scrollTop / ROW) - OVERSCAN);
		const count = Math.ceil(this.scroller.clientHeight / ROW) + 2 * OVERSCAN;
		const selection = this.isFocused && this.anchor ? this.selection : null;
		updateChildren(
			byId("grid-rows"),
			ids.slice(first, first + count).map((id, down) => this.#row(id, first + down, selection)),
		);
	}

	#row(id, at, selection) {
		const number = at < this.rows.length ? String(at + 1) : at === this.rows.length ? "+" : "new";
		const selected = (column) =>
			selection &&
			at >= selection.top &&
			at <= selection.bottom &&
			column >= selection.left &&
			column <= selection.right;
		const row = make(
			"div",
			{ role: "row", "aria-rowindex": at + 2, "data-row": at, class: this.workspace.place?.row === id && "current" },
			make("div", { role: "rowheader" }, number),
			...this.table.columns.map((column, across) =>
				this.#cell(cellOf(this.table, id, column), across, selected(across)),
			),
		);
		row.style.top = `${at * ROW}px`;
		return row;
	}

	#cell(place, across, selected) {
		const { draft, checks, proposals } = this.workspace;
		const [column, value, proposed] = [draft.definition(place), draft.value(place), proposals.at(place)];
		const [reason] = checks.reasons(place);
		const text = (shown) => editable(column, shown?.value ? shown : null, draft.schema.locale);
		const edited = !checks.blind && value?.source === "review";
		const classes = [
			isNumeric(column) && "number",
			reason && (reason.grave ? "grave" : "doubt"),
			edited && "edited",
			selected && "selected",
		];
		const attributes = {
			role: "cell",
			"data-column": across,
			class: classes.filter(Boolean).join(" "),
			title: reason?.message,
		};
		if (!proposed || samePlace(place, this.workspace.place)) return make("div", attributes, text(value));
		return make("div", attributes, make("ins", {}, text(proposed)), value && make("del", {}, text(value)));
	}
}

function resizing(pane, edge) {
	edge.onpointerdown = (start) => {
		start.preventDefault();
		edge.setPointerCapture(start.pointerId);
		const bottom = pane.getBoundingClientRect().bottom;
		edge.onpointermove = (event) => (pane.style.height = `${clamp(bottom - event.clientY, 70, innerHeight * 0.7)}px`);
		edge.onlostpointercapture = () => (edge.onpointermove = null);
	};
	edge.ondblclick = () => (pane.style.height = "");
}
