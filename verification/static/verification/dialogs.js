// The questions that the screen asks. Each resolves to the answer, or to null if it is cancelled.
import { byId, counted, make, setText } from "./dom.js";

function answered(dialog) {
	dialog.returnValue = "";
	dialog.showModal();
	return new Promise((resolve) =>
		dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }),
	);
}

/** Cancel has the focus, so that a key pressed twice does not answer. */
export function askToConfirm({ title, text, action }) {
	setText(byId("confirmation-title"), title);
	setText(byId("confirmation-text"), text);
	setText(byId("confirmation-yes"), action);
	return answered(byId("confirmation"));
}

export async function askText({ title, label, action, points = [], examples = [] }) {
	const [dialog, input] = [byId("question"), byId("answer")];
	setText(byId("question-title"), title);
	setText(byId("answer-label"), label);
	setText(byId("confirm"), action);
	byId("question-points").replaceChildren(...points);
	const choose = (text) => {
		input.value = text;
		input.focus();
	};
	byId("examples").replaceChildren(
		...examples.map((text) => make("button", { type: "button", class: "small", onclick: () => choose(text) }, text)),
	);
	input.value = "";
	return (await answered(dialog)) ? input.value.trim() : null;
}

/** Resolves to the pages on which another document begins. The `proposed` ones start out ticked. */
export async function askSplit(pages, proposed = []) {
	const [dialog, holder] = [byId("splitter"), byId("split-pages")];
	const starts = () => [...holder.querySelectorAll("input:checked:enabled")].map((box) => Number(box.value));
	holder.replaceChildren(
		...pages.sizes.map((_, at) =>
			make(
				"label",
				{},
				make("img", { loading: "lazy", src: pages.url(at + 1, "thumb"), alt: "" }),
				make(
					"span",
					{},
					make("input", {
						type: "checkbox",
						value: at + 1,
						checked: !at || proposed.includes(at + 1),
						disabled: !at,
						autofocus: at === 1,
					}),
					` Page ${at + 1}`,
				),
			),
		),
	);
	holder.onchange = () => {
		byId("confirm-split").disabled = !starts().length;
		setText(
			byId("confirm-split"),
			starts().length ? `Split into ${counted(starts().length + 1, "document")}` : "Split",
		);
	};
	holder.onchange();
	return (await answered(dialog)) ? starts() : null;
}

for (const button of document.querySelectorAll("dialog [data-cancel]"))
	button.addEventListener("click", () => button.closest("dialog").close());
// The second half of a double click lands beside the question, and must not take the focus from its answer.
for (const dialog of document.querySelectorAll("dialog"))
	dialog.addEventListener("mousedown", (event) => event.target === dialog && event.preventDefault());
