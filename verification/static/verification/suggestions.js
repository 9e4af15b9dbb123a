// Edits that could not be saved. They go to the document as suggestions, for whoever has it next.
import { call } from "../touchpoint/api.js";
import { EDITS_AT_ONCE } from "./autosave.js";
import { make, newId } from "./dom.js";
import { keyOf } from "./draft.js";
import { postWithRetry } from "./retry.js";

const MOST_EDITS_NAMED = 6;

/** The last edit of each place, and each deleted row, in words. `titles` are by field path. */
export function describeEdits(edits, titles) {
	const latest = new Map(edits.filter((edit) => edit.operation !== "add_row").map((edit) => [keyOf(edit), edit]));
	const outcome = ({ operation, value }) =>
		operation === "delete_row" ? "row deleted" : value ? `“${value}”` : "emptied";
	return [...latest.values()].map((edit) => `${titles?.[edit.field] ?? edit.field} ${outcome(edit)}`);
}

export const briefly = (lines) =>
	lines.slice(0, MOST_EDITS_NAMED).join(", ") +
	(lines.length > MOST_EDITS_NAMED ? ` and ${lines.length - MOST_EDITS_NAMED} more` : "");

/** False if the document is gone. An audit takes none, since its keying must be one person's. */
export async function suggest({ api, blind }, id, edits) {
	if (blind || !edits.length) return false;
	for (let at = 0; at < edits.length; at += EDITS_AT_ONCE) {
		const data = { edits: edits.slice(at, at + EDITS_AT_ONCE), request: newId() };
		const sending = postWithRetry(`${api}${id}/suggestions/`, data, { mustArrive: true });
		if (
			!(await sending.then(
				() => true,
				() => false,
			))
		)
			return false;
	}
	return true;
}

/** @param {import("./workspace.js").Workspace} workspace */
export function suggestionNotices(workspace) {
	const { form, draft, autosave } = workspace;
	const answer = (suggestion, edits) => {
		workspace.editor.commit();
		workspace.answered.add(suggestion.id);
		draft.recover(edits, { overwrite: true });
		workspace.redraw();
		// Dismissed only once its edits are saved. If that request fails, it is simply offered again.
		autosave
			.flush()
			.then(() => autosave.refused || call("DELETE", `${autosave.url}suggestions/${suggestion.id}/`).catch(() => {}));
	};
	const button = (label, onclick) =>
		make(
			"button",
			{ type: "button", class: "small quiet", onclick, onmousedown: (event) => event.preventDefault() },
			label,
		);
	return (form.suggestions ?? [])
		.filter(({ id }) => !workspace.answered.has(id))
		.map((suggestion) => {
			const text = `${suggestion.by} could not save: ${briefly(describeEdits(suggestion.edits, autosave.about.titles))}.`;
			const buttons = [
				button("Apply", () => answer(suggestion, suggestion.edits)),
				button("Dismiss", () => answer(suggestion, [])),
			];
			return make("li", { class: "proposed" }, make("span", {}, text, ...buttons));
		});
}
