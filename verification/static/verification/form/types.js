// Choosing the document's type. Each of the first nine has its digit.
import { TYPE } from "../checks.js";
import { byId, make, setText } from "../dom.js";
import { drawFlag } from "./fields.js";

export class TypeChooser {
	button = byId("type");
	#marked = 0;

	/** `types` are {name, title}. `onChoose(type)` is called to change the type, or to confirm it. */
	constructor(workspace, types, onChoose) {
		this.workspace = workspace;
		this.types = types;
		this.onChoose = onChoose;
		byId("types").onmousedown = (event) => event.preventDefault();
		byId("types").replaceChildren(
			...types.map((type, at) =>
				make(
					"li",
					{ id: `type-${at}`, role: "option", onclick: () => onChoose(type) },
					make("span", {}, type.title),
					at < 9 && make("kbd", { "aria-hidden": "true" }, String(at + 1)),
				),
			),
		);
		this.button.onfocus = this.button.onclick = () => workspace.place === TYPE || workspace.focus(TYPE);
		this.button.onkeydown = (event) => this.#onKey(event);
	}

	focus() {
		this.#marked = Math.max(
			0,
			this.types.findIndex((type) => type.name === this.workspace.form.type),
		);
		this.button.focus();
	}

	draw() {
		const focused = this.workspace.place === TYPE;
		setText(this.button, this.workspace.form.type ? this.workspace.draft.schema.title : "Choose a type");
		this.button.parentNode.classList.toggle("focused", focused);
		this.button.setAttribute("aria-expanded", String(focused));
		this.button.setAttribute("aria-activedescendant", focused ? `type-${this.#marked}` : "");
		byId("types").hidden = !focused;
		for (const [at, option] of [...byId("types").children].entries())
			option.setAttribute("aria-selected", String(at === this.#marked));
		drawFlag(byId("type-flag"), this.workspace, TYPE);
	}

	#onKey(event) {
		if (event.ctrlKey || event.metaKey || event.altKey) return;
		const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
		const digit = Number(/^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1]);
		const chosen = event.key === "Enter" ? this.types[this.#marked] : this.types[digit - 1];
		const starts = (type, at) => at > this.#marked && type.title.toLowerCase().startsWith(event.key);
		const lettered = /^\p{L}$/u.test(event.key)
			? [this.types.findIndex(starts), this.types.findIndex((type) => starts(type, Infinity))].find((at) => at >= 0)
			: null;
		if (chosen) {
			if (!event.repeat) this.onChoose(chosen);
		} else if (step || lettered != null) {
			this.#marked = lettered ?? (this.#marked + step + this.types.length) % this.types.length;
			this.draw();
			byId(`type-${this.#marked}`).scrollIntoView({ block: "nearest" });
		} else return;
		event.preventDefault();
		event.stopPropagation();
	}
}
