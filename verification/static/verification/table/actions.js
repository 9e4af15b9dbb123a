// What keys, buttons and the clipboard do in a table.
import { counted, newId } from "../dom.js";
import { addingRow, deletingRow, setting } from "../draft.js";
import { editable } from "../form/display.js";
import { commandButton, tell } from "../messages.js";
import { merging, parseCopied, pasting, splittingLines, splittingText } from "./rows.js";

const PAGE_OF_ROWS = 10;

/**
 * Listens to the grid's input, and returns the commands that work on its rows.
 * @param {import("../workspace.js").Workspace} workspace
 */
export function tableActions(workspace, mostRows) {
	const { grid, editor } = workspace;
	const { input } = grid;
	const allSelected = () => input.selectionStart === 0 && input.selectionEnd === input.value.length;
	const selectedRows = () => grid.rows.slice(grid.selection.top, grid.selection.bottom + 1);

	function selectedCells() {
		const { top, left, right } = grid.selection;
		return selectedRows().map((_, down) =>
			grid.table.columns.slice(left, right + 1).map((__, across) => grid.placeAt(top + down, left + across)),
		);
	}

	function change(edits, row) {
		const [at, column] = grid.position;
		workspace.draft.commit(edits);
		grid.move(row ?? at, column);
	}

	input.addEventListener("keydown", (event) => {
		if (event.altKey || event.isComposing || !grid.isFocused) return;
		const [row, column] = grid.position;
		const [far, last] = [event.ctrlKey || event.metaKey, Math.max(0, grid.rows.length - 1)];
		const leaves = (edge) =>
			(allSelected() && !editor.isDirty) ||
			(!event.shiftKey && input.selectionStart === edge && input.selectionEnd === edge);
		const target = {
			ArrowUp: [far ? 0 : row - 1, column],
			ArrowDown: [far ? last : row + 1, column],
			PageUp: [row - PAGE_OF_ROWS, column],
			PageDown: [Math.min(last, row + PAGE_OF_ROWS), column],
			ArrowLeft: leaves(0) && [row, far ? 0 : column - 1],
			ArrowRight: leaves(input.value.length) && [row, far ? Infinity : column + 1],
			Home: far && [0, 0],
			End: far && [last, Infinity],
		}[event.key];
		if (target) grid.move(target[0], target[1], event.shiftKey);
		else if (grid.anchor && ["Delete", "Backspace"].includes(event.key))
			change(
				selectedCells()
					.flat()
					.map((place) => setting(place, null)),
			);
		else return;
		event.preventDefault();
		event.stopPropagation();
	});

	input.addEventListener("copy", (event) => {
		if (!grid.anchor) return;
		const text = (place) =>
			editable(workspace.draft.definition(place), workspace.draft.value(place), workspace.draft.schema.locale).replace(
				/\s+/g,
				" ",
			);
		event.clipboardData.setData(
			"text/plain",
			selectedCells()
				.map((cells) => cells.map(text).join("\t"))
				.join("\n"),
		);
		event.preventDefault();
	});

	input.addEventListener("paste", (event) => {
		const copied = parseCopied(event.clipboardData.getData("text/plain"));
		if (copied.length === 1 && copied[0].length === 1) return;
		event.preventDefault();
		const { top, left } = grid.selection;
		const room = grid.table.columns.length - left;
		if (top + copied.length > mostRows)
			return tell(`Nothing was pasted: a table holds at most ${counted(mostRows, "row")}.`, "error");
		if (copied.some((texts) => texts.slice(room).some(Boolean))) {
			return tell(
				`Nothing was pasted: there is room for ${counted(room, "column")} from this cell on, and more were copied.`,
				"error",
			);
		}
		editor.revert();
		change(pasting(workspace.draft, grid.table, top, left, copied));
	});

	/** Down a selection from its top row, or else from the focused cell into the column's empty ones. */
	function fillColumn() {
		const { draft, place } = workspace;
		const [top, ...below] = selectedCells();
		const pairs = below.length
			? below.flatMap((cells) => cells.map((cell, at) => [cell, top[at]]))
			: grid.rows.map((row) => [{ ...place, row: row._id }, place]).filter(([cell]) => !draft.value(cell));
		// A copy is not printed where its original is, so it takes no box.
		const edits = pairs
			.filter(([, from]) => draft.value(from))
			.map(([cell, from]) => setting(cell, { value: draft.value(from).value, typed: draft.value(from).typed }));
		if (!edits.length)
			return tell(
				pairs.length
					? "Put a value in this cell first."
					: "This column has no empty cell. Select the cells to replace.",
			);
		change(edits);
		tell(`Filled ${counted(edits.length, "cell")}`, "success", commandButton("undo", "Undo"));
	}

	const inTable = (action) => () => {
		if (!grid.isFocused) return tell("Go to a row of the table first.");
		editor.commit();
		action();
	};

	return {
		"go-to-table": () => {
			if (!grid.table) return;
			const { tables } = workspace.draft;
			const table = tables[(tables.indexOf(grid.table) + (grid.isFocused ? 1 : 0)) % tables.length];
			workspace.focus(workspace.checks.firstCell(table));
		},
		"fill-column": inTable(fillColumn),
		"add-row": () => {
			if (!grid.table) return;
			editor.commit();
			const position = Math.min(grid.rows.length, grid.isFocused ? grid.position[0] + 1 : Infinity);
			if (position < grid.rows.length) workspace.draft.commit([addingRow(grid.table, newId(), position)]);
			grid.move(position, 0);
		},
		"delete-rows": inTable(() =>
			change(
				selectedRows().map((row) => deletingRow(grid.table, row._id)),
				grid.selection.top,
			),
		),
		"merge-rows": inTable(() => {
			const { top, bottom } = grid.selection;
			const rows = grid.rows.slice(top, Math.max(bottom, top + 1) + 1);
			if (rows.length < 2) return tell("There is no row below to merge with.");
			change(merging(grid.table, rows), top);
		}),
		"split-row": () => {
			const [text, caret] = [input.value, input.selectionStart === input.selectionEnd ? input.selectionStart : 0];
			inTable(() => {
				const row = workspace.draft.row(grid.table, workspace.place.row);
				const edits = !row
					? []
					: caret > 0 && caret < text.length
						? splittingText(workspace.draft, workspace.place, text.slice(0, caret), text.slice(caret))
						: splittingLines(workspace.draft, grid.table, row, workspace.pages);
				if (edits.length) change(edits);
				else tell("This row is one printed line. Press F2 and put the cursor where the text should break.");
			})();
		},
		...(!workspace.blind && {
			"accept-proposal": () => workspace.proposals.accept(grid.isFocused ? grid.table : null),
			"decline-proposal": () => workspace.proposals.decline(),
		}),
	};
}
