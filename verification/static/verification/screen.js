// The review screen. With `blind` it is an empty form for an audit.
import { TYPE } from "./checks.js";
import { Decisions } from "./decisions.js";
import { byId } from "./dom.js";
import { TypeChooser } from "./form/types.js";
import { bind } from "./keys.js";
import { tell } from "./messages.js";
import { pageViewer } from "./page/tools.js";
import { ReviewQueue } from "./queue.js";
import { tableActions } from "./table/actions.js";
import { Workspace } from "./workspace.js";

const WITHOUT_A_DOCUMENT = new Set(["help", "take-back", "bring-back", "next-document"]);

const settings = JSON.parse(byId("settings").textContent);
const { viewer, commands: pageCommands } = pageViewer();
const workspace = new Workspace(viewer, settings.blind);
const queue = new ReviewQueue(workspace, settings);
const decisions = new Decisions(queue);
const { editor } = workspace;
workspace.types = new TypeChooser(workspace, settings.types, decisions.changeType);

const inEditor = () => Boolean(editor.place) && document.activeElement === editor.input;
const inForm = () => inEditor() || document.activeElement === workspace.types.button;
const isTyping = () =>
	inEditor()
		? editor.isDirty || editor.input.selectionEnd - editor.input.selectionStart < editor.input.value.length
		: document.activeElement.matches("input");

function travel(direction, event) {
	if (event && !inEditor() && document.activeElement.matches("input")) return false;
	if (editor.isDirty) return editor.revert();
	const place = workspace.draft[direction]();
	return place ? workspace.follow(place) : tell(`Nothing to ${direction}.`);
}

const commands = {
	...pageCommands,
	...tableActions(workspace, settings.most_rows),
	accept: () => inEditor() && workspace.accept(),
	"next-field": () => inForm() && workspace.step(1),
	"previous-field": () => {
		if (document.activeElement === byId("approve")) workspace.place = null;
		else if (!inForm()) return false;
		return workspace.step(-1);
	},
	"next-suggestion": () => inEditor() && editor.step(1),
	"previous-suggestion": () => inEditor() && editor.isDirty && editor.step(-1),
	edit: () => inEditor() && editor.input.setSelectionRange(editor.input.value.length, editor.input.value.length),
	revert: () => {
		byId("more")?.removeAttribute("open");
		if (inEditor() && editor.isDirty) editor.revert();
		else if (inEditor() && !byId("proposal").hidden) workspace.proposals.decline();
		workspace.focus(workspace.place ?? workspace.draft.places()[0] ?? TYPE);
	},
	undo: (event) => travel("undo", event),
	redo: (event) => travel("redo", event),
	type: () => workspace.focus(TYPE),
	help: (event) => (event?.key !== "?" || !isTyping()) && byId("keys").showModal(),
	toggle: () => inEditor() && editor.toggle(),
	approve: decisions.approve,
	skip: decisions.skip,
	"take-back": decisions.takeBack,
	"bring-back": decisions.bringBackSkipped,
	"next-document": () => !workspace.form && queue.run(() => queue.openNext()),
	...(!settings.blind && {
		reject: decisions.reject,
		pass: decisions.pass,
		split: decisions.split,
		join: decisions.join,
		"cancel-reopening": decisions.cancelReopening,
	}),
};

bind(commands, (command) => !queue.busy && (workspace.form || WITHOUT_A_DOCUMENT.has(command)));

byId("order")?.addEventListener("change", ({ target }) => {
	settings.queue.order = target.value;
	history.replaceState(null, "", `?${new URLSearchParams(settings.queue)}`);
	tell("The new order starts with the next document.");
});
if (settings.document) history.replaceState(null, "", `?${new URLSearchParams(settings.queue)}`);
queue.start(settings.document);
