// Every key of the screen: what it runs, and how the list of keys describes it.
import { targetOf } from "../touchpoint/events.js";
import { byId, make } from "./dom.js";

const MAC = /Mac|iP/.test(navigator.platform);

// [keys, command, description]. A line with no command is handled where it applies.
const KEYS = {
	Fields: [
		["Enter", "accept", "Accept, and go to the next that needs you"],
		["Tab", "next-field", "Next field"],
		["Shift+Tab", "previous-field", "Previous field"],
		["↓, Alt+↓", "next-suggestion", "Take the next suggestion"],
		["↑, Alt+↑", "previous-suggestion", "Take the previous suggestion"],
		["F2", "edit", "Edit the text instead of replacing it"],
		["Space", "toggle", "Tick or clear a tick box"],
		["Escape", "revert", "Drop what you were typing"],
		["Ctrl+Z", "undo", "Undo"],
		["Ctrl+Y, Ctrl+Shift+Z", "redo", "Redo"],
		["F4, Alt+T", "type", "Change the type, then press its digit"],
	],
	Document: [
		["Ctrl+Enter", "approve", "Approve, and open the next"],
		["Alt+K", "skip", "Skip"],
		["Alt+X", "reject", "Reject, with a reason"],
		["Alt+P", "pass", "Pass to a manager"],
		["Alt+V", "split", "Split the file"],
		["Alt+B", "take-back", "Take back the last of these"],
		["Alt+N", "next-document", "Go on, after the screen has stopped"],
		["?, F1", "help", "List the keys"],
	],
	Tables: [
		["Alt+G", "go-to-table", "Go to the table, or to the next one"],
		["Arrows", null, "Move. With Shift select, with Ctrl jump"],
		["Alt+Enter", "add-row", "Add a row below"],
		["Alt+Delete", "delete-rows", "Delete the selected rows"],
		["Alt+J", "merge-rows", "Merge with the row below"],
		["Alt+Y", "split-row", "Split the row by line, or at the cursor"],
		["Ctrl+D", "fill-column", "Copy into the column's empty cells, or down a selection"],
		["Alt+A", "accept-proposal", "Propose the other rows, or accept them"],
		["Ctrl+V", null, "Paste cells from a spreadsheet"],
		["Drag", null, "Fill the column, a row for each line"],
	],
	Page: [
		["Click, Drag", null, "Fill the field. With Shift, add to it"],
		["Alt+Drag", null, "Read the box afresh by OCR"],
		["Ctrl+F", "search", "Search the pages"],
		["PageDown, Alt+PageDown", "scroll-down", "Scroll down. In a table, with Alt"],
		["PageUp, Alt+PageUp", "scroll-up", "Scroll up"],
		["Alt+.", "next-page", "Next page"],
		["Alt+,", "previous-page", "Previous page"],
		["Alt+=", "zoom-in", "Zoom in, as does Ctrl with the wheel"],
		["Alt+-", "zoom-out", "Zoom out"],
		["Alt+0", "zoom-fit", "Fit the page"],
		["Alt+R", "rotate", "Rotate the page"],
		["Alt+H", "pan", "Pan by dragging, as does the middle button"],
	],
};
const NAMES = { " ": "Space", ArrowDown: "↓", ArrowUp: "↑", "+": "=", Equal: "=", Minus: "-", Period: ".", Comma: "," };
// Holding one of these down must not run through the queue.
const ONCE = new Set(["accept", "approve", "skip", "take-back"]);

function chord(event) {
	if (event.key === "?" && !event.ctrlKey) return "?";
	// With Option, or in another alphabet, the key's own letter is not the one that is typed.
	const foreign = (event.altKey || event.ctrlKey || event.metaKey) && /^[^ -~]$/.test(event.key);
	const key = foreign ? event.code.replace(/^(Key|Digit)/, "") : event.key;
	const name = NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
	const held = [
		(event.ctrlKey || event.metaKey) && "Ctrl",
		event.altKey && "Alt",
		event.shiftKey && name !== "=" && "Shift",
	];
	return [...held.filter(Boolean), name].join("+");
}

const caps = (keys) => keys.split("+").map((key) => make("kbd", {}, (MAC && { Ctrl: "⌘", Alt: "⌥" }[key]) || key));

function describe(button, description, keys) {
	button.title = `${description} (${keys})`;
	if (button.closest(".menu-items"))
		button.append(make("span", { class: "caps", "aria-hidden": "true" }, ...caps(keys)));
}

/** Binds keys, and buttons with data-command. A command that returns false leaves its key alone. */
export function bind(commands, allowed) {
	const bound = new Map();
	for (const [group, lines] of Object.entries(KEYS)) {
		const present = lines.filter(([, command]) => !command || commands[command]);
		for (const [keys, command, description] of present.filter(([, command]) => command)) {
			for (const key of keys.split(", ")) bound.set(key, command);
			for (const button of document.querySelectorAll(`[data-command=${command}]`))
				describe(button, description, keys.split(", ")[0]);
		}
		byId("key-list").append(
			make(
				"section",
				{},
				make("h3", {}, group),
				make(
					"dl",
					{},
					...present.flatMap(([keys, , description]) => [
						make("dt", {}, ...caps(keys.split(", ")[0])),
						make("dd", {}, description),
					]),
				),
			),
		);
	}

	addEventListener("keydown", (event) => {
		const command = event.key && !event.isComposing && bound.get(chord(event));
		if (event.repeat && (event.key === "Enter" || ONCE.has(command))) return event.preventDefault();
		if (!command || document.querySelector("dialog[open]") || !allowed(command)) return;
		if (commands[command](event) !== false) event.preventDefault();
	});
	// A button leaves the focus in the field, where the work goes on.
	addEventListener(
		"mousedown",
		(event) => targetOf(event).closest("[data-command], .thumbnails button, #more summary") && event.preventDefault(),
	);
	addEventListener("click", (event) => {
		const command = targetOf(event).closest("[data-command]")?.dataset.command;
		if (!command || !allowed(command)) return;
		targetOf(event).closest("details")?.removeAttribute("open");
		commands[command]();
	});
}
