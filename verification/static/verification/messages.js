// What the screen says: a passing message in the bar, and the notices above the form.
import { byId, counted, make } from "./dom.js";

const MOST_NOTICES = 4;
const SHOWN_FOR = 10_000;
// A field's own flag says all there is to say of these.
const SAID_AT_THE_FIELD = new Set(["invalid", "required", "unsure_type"]);

let timer = 0;

/** `kind` is "success", "error" or "lost". A loss stays until something else is said. */
export function tell(message, kind = "", ...more) {
	byId("told").className = `told ${kind}`;
	byId("told").replaceChildren(make("span", { title: message }, message), ...more);
	clearTimeout(timer);
	if (kind !== "lost") timer = setTimeout(() => byId("told").replaceChildren(), SHOWN_FOR);
}

export const commandButton = (command, label) =>
	make("button", { type: "button", class: "small quiet", "data-command": command }, label);

export function reasonItem({ grave, message, document }, ...more) {
	const link = document && make("a", { href: `/documents/${document}/`, target: "_blank" }, "Open the other");
	return make("li", { class: grave ? "grave" : "doubt" }, make("span", {}, message, link && " ", link, ...more));
}

export function drawNotices(form, concerns, suggestions) {
	const listed = concerns.filter(({ kind }) => !SAID_AT_THE_FIELD.has(kind));
	// One without a place is shown nowhere else.
	const shown = listed.filter((concern, at) => at < MOST_NOTICES || !concern.places.length);
	const note = (text, ...more) => text && make("li", { class: "note" }, make("span", {}, text, ...more));
	const enclosureLink = ({ id, name }) => [
		" ",
		make("a", { href: `/api/v1/documents/${form.document}/enclosures/${id}/` }, name),
	];
	const offer = ({ kind }) => kind === "unsure_cut" && commandButton("split", "See the cuts");
	// The books do not hold a refused document, so there is nothing to leave as it was.
	const isRefused = concerns.some(({ kind }) => kind === "refused");
	const notices = [
		note(form.comment && `${form.comment.by} passed this on: ${form.comment.text}`),
		...suggestions,
		note(
			form.reopened && !isRefused && "Reopened. It stays delivered as it was until you approve a change.",
			commandButton("cancel-reopening", "Leave it as it was"),
		),
		note(
			form.split_from && !form.reopened && "This is one part of a longer file.",
			commandButton("join", "Join the parts"),
		),
		note(form.stopped?.length && `Not approved automatically. ${form.stopped.slice(0, 2).join(" ")}`),
		note(form.sender && `From ${form.sender}: ${form.subject}`),
		note(form.enclosures?.length && "It came with", ...(form.enclosures ?? []).flatMap(enclosureLink)),
		...shown.map((concern) =>
			concern.kind === "second_approval" ? note(concern.message) : reasonItem(concern, offer(concern)),
		),
		note(
			listed.length > shown.length && `${counted(listed.length - shown.length, "more concern")} marked at the values.`,
		),
	];
	byId("notices").replaceChildren(...notices.filter(Boolean));
}
