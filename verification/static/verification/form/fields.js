// The form: the document's type, its fields, and a line for each table.
import { TYPE } from "../checks.js";
import { byId, counted, make, setText } from "../dom.js";
import { cellOf } from "../draft.js";
import { editable } from "./display.js";

const LETTERS_A_LINE = 32;
const SOURCES = { "e-invoice": "E-invoice", "payment-code": "Payment code", barcode: "Barcode", formula: "Computed" };
const MOST_TAX_LINES_SHOWN = 3;

// A long IBAN or reference must show whole, or its end goes unchecked.
const wraps = (field) => field.type === "text" || field.type === "code";

export class Fields {
	#lines = new Map();
	#schema = "";

	/** @param {import("../workspace.js").Workspace} workspace */
	constructor(workspace) {
		this.workspace = workspace;
	}

	open() {
		const { draft } = this.workspace;
		byId("form").scrollTop = 0;
		// Document after document of one type reuses the same elements.
		if (this.#schema === JSON.stringify(draft.schema)) return;
		this.#schema = JSON.stringify(draft.schema);
		this.#lines = new Map([...draft.scalars, ...draft.tables].map((field, at) => [field.name, this.#line(field, at)]));
		byId("fields").replaceChildren(...[...this.#lines.values()].map((line) => line.element));
	}

	focus(place) {
		const { element, input } = this.#lines.get(place.field);
		this.workspace.editor.begin(input, place, element);
		input.focus({ preventScroll: true });
		element.scrollIntoView({ block: "nearest" });
	}

	draw(open) {
		const { draft, editor, place: focused } = this.workspace;
		for (const field of draft.scalars) {
			const { element, input, flag } = this.#lines.get(field.name);
			const place = { field: field.name };
			if (editor.place?.field !== field.name) input.value = editable(field, draft.value(place), draft.schema.locale);
			// For browsers that cannot size a text area to its content.
			if (wraps(field)) input.rows = Math.min(4, Math.ceil(input.value.length / LETTERS_A_LINE) || 1);
			element.classList.toggle("focused", focused?.field === field.name);
			const reason = drawFlag(flag, this.workspace, place);
			input.setAttribute("aria-invalid", String(Boolean(reason?.grave)));
		}
		for (const table of draft.tables) {
			const { element, input, flag } = this.#lines.get(table.name);
			const waiting = this.workspace.checks.blind ? 0 : open.filter((place) => draft.tableOf(place) === table).length;
			setText(input, summary(draft, table));
			element.classList.toggle("focused", draft.tableOf(focused) === table);
			flag.className = waiting ? "flag doubt" : "flag";
			setText(flag, waiting ? `${waiting} to check` : "");
		}
	}

	#line(field, at) {
		const id = `field-${at}`;
		const flag = make("span", { id: `${id}-flag`, class: "flag" });
		const shared = { id, "aria-describedby": `${id}-flag` };
		const { workspace } = this;
		const input =
			field.type === "table"
				? make("button", {
						...shared,
						type: "button",
						tabindex: -1,
						onclick: () => workspace.focus(workspace.checks.firstCell(workspace.draft.definitions.get(field.name))),
					})
				: make(wraps(field) ? "textarea" : "input", {
						...shared,
						class: "entry",
						name: field.name,
						autocomplete: "off",
						spellcheck: "false",
						"aria-autocomplete": "list",
						"aria-controls": "suggestions",
						"aria-required": field.required && "true",
						readonly: field.computed,
						tabindex: field.computed && -1,
						// The first click selects the value as Tab does, so that typing replaces it.
						onmousedown: (event) => {
							if (document.activeElement === input) return;
							event.preventDefault();
							workspace.focus({ field: field.name });
						},
						onfocus: () => workspace.place?.field === field.name || workspace.focus({ field: field.name }),
					});
		const label = make("label", { for: id, class: field.required && "required" }, field.title);
		return { element: make("div", { class: "line" }, label, input, flag), input, flag };
	}
}

/** Tax lines are few and short, so they can be checked against the totals without opening them. */
function summary(draft, table) {
	const rows = draft.rows(table);
	const [rate, amount] = ["tax_rate", "tax_amount"].map((role) => table.columns.find((column) => column.role === role));
	if (table.role !== "tax_lines" || !rate || !amount || !rows.length || rows.length > MOST_TAX_LINES_SHOWN)
		return counted(rows.length, "row");
	const text = (row, column) =>
		editable(column, draft.value(cellOf(table, row._id, column)), draft.schema.locale) || "?";
	return rows.map((row) => `${text(row, rate)}%: ${text(row, amount)}`).join(" · ");
}

/** Says in a word why a place needs a look, or that it has had one. Returns the reason shown. */
export function drawFlag(flag, { checks, draft }, place) {
	const [reason] = checks.reasons(place);
	const source = place !== TYPE && !checks.blind && draft.value(place)?.source;
	const settled = source === "review" ? "Edited" : checks.isAccepted(place) ? "Checked" : "";
	flag.className = `flag ${reason ? (reason.grave ? "grave" : "doubt") : settled ? "settled" : ""}`;
	setText(flag, reason?.label ?? (settled || SOURCES[source] || ""));
	return reason;
}
