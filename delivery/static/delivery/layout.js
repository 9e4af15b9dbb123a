// The form of an export layout, with a preview that follows each change.
import { call } from "../touchpoint/api.js";

const LISTS = ["columns", "first_line"];
const form = /** @type {HTMLFormElement} */ (document.getElementById("layout"));
const address = `/api/v1/export-layouts/${form.dataset.id && `${form.dataset.id}/`}`;
const spec = JSON.parse(document.getElementById("spec").textContent);
// Keeps the settings that the form does not show.
const loaded = new WeakMap();
let latest = 0;
let timer;

function fill(part, values) {
	for (const input of part.querySelectorAll("[name]")) {
		const value = values[input.name];
		if (value === undefined) continue;
		if (input.type === "checkbox") input.checked = value;
		else {
			const text = input.name === "marks" ? value.join("/") : value;
			if (input.options && ![...input.options].some((option) => option.value === text)) input.add(new Option(text));
			input.value = text;
		}
	}
}

function read(part) {
	const value = (input) => {
		if (input.type === "checkbox") return input.checked;
		if (input.type === "number") return Number(input.value);
		return input.name === "marks" ? (input.value ? input.value.split("/") : null) : input.value;
	};
	return Object.fromEntries([...part.querySelectorAll("[name]")].map((input) => [input.name, value(input)]));
}

function addColumn(list, column) {
	const template = /** @type {HTMLTemplateElement} */ (document.getElementById("column"));
	const row = /** @type {HTMLElement} */ (template.content.firstElementChild.cloneNode(true));
	row.querySelector("[name=value]").setAttribute("list", `names-${list}`);
	fill(row, column);
	loaded.set(row, column);
	document.getElementById(list).append(row);
	return row;
}

function current() {
	const columns = (list) =>
		[...document.getElementById(list).children].map((row) => ({ ...loaded.get(row), ...read(row) }));
	return {
		...read(document.getElementById("file")),
		...Object.fromEntries(LISTS.map((list) => [list, columns(list)])),
	};
}

function say(problem) {
	Object.assign(document.getElementById("problem"), { textContent: problem, hidden: !problem });
}

async function preview() {
	const turn = ++latest;
	const answer = await call("POST", "/api/v1/export-layouts/preview/", { spec: current() }).catch((error) => ({
		problem: error.message,
	}));
	if (turn !== latest) return;
	say(answer.problem);
	if (answer.text !== undefined) document.getElementById("preview").textContent = answer.text;
}

function previewSoon() {
	clearTimeout(timer);
	timer = setTimeout(preview, 200);
}

function send(method, body) {
	latest++;
	clearTimeout(timer);
	return call(method, address, body).then(
		() => location.assign("/exports/"),
		(error) => say(error.message),
	);
}

form.addEventListener("input", previewSoon);
form.addEventListener("click", (event) => {
	const button = /** @type {HTMLElement} */ (event.target).closest("button");
	const row = button?.closest("tr");
	if (button?.id === "delete" && confirm("Delete this layout?")) send("DELETE");
	if (button?.dataset.add) addColumn(button.dataset.add, {}).querySelector("input").focus();
	if (button?.dataset.move === "up") row.previousElementSibling?.before(row);
	if (button?.dataset.move === "down") row.nextElementSibling?.after(row);
	if (button?.dataset.move === "out") row.remove();
	if (button?.dataset.move) {
		button.focus();
		previewSoon();
	}
});
form.addEventListener("submit", async (event) => {
	event.preventDefault();
	const name = /** @type {HTMLInputElement} */ (document.getElementById("layout-name")).value;
	form.inert = true;
	await send(form.dataset.id ? "PUT" : "POST", { name, spec: current(), version: Number(form.dataset.version) });
	form.inert = false;
});

fill(document.getElementById("file"), spec);
for (const list of LISTS) for (const column of spec[list]) addColumn(list, column);
preview();
