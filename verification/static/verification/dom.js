// Making elements. Text always goes in as text.

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

export function make(tag, attributes = {}, ...children) {
	const element = document.createElement(tag);
	for (const [name, value] of Object.entries(attributes)) {
		if (name.startsWith("on")) element[name] = value;
		else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
	}
	element.append(...children.filter((child) => child != null && child !== false));
	return element;
}

export function setText(element, text) {
	if (element.textContent !== text) element.textContent = text;
}

/** Like replaceChildren, but a child that would not change stays, and so is not laid out again. */
export function updateChildren(parent, children) {
	const old = [...parent.children];
	const wanted = children.map((child) => old.find((each) => each.isEqualNode(child)) ?? child);
	for (const child of old) if (!wanted.includes(child)) child.remove();
	for (const [at, child] of wanted.entries())
		if (parent.children[at] !== child) parent.insertBefore(child, parent.children[at] ?? null);
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// crypto.randomUUID exists only over HTTPS and on localhost.
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** Runs `action` once its calls have stopped for a while. */
export function debounced(action, milliseconds) {
	let timer;
	return (...given) => {
		clearTimeout(timer);
		timer = setTimeout(action, milliseconds, ...given);
	};
}
