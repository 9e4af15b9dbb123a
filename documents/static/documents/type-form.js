// The form that defines a document type.
import { call } from "../touchpoint/api.js";

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);
const form = byId("type-form");
const schema = JSON.parse(byId("schema").textContent);
const roles = JSON.parse(byId("roles").textContent);
const samples = JSON.parse(byId("samples").textContent);
const TEXT_KEYS = ["description", "list", "formula"];
const isNew = form.dataset.method === "POST";

const toName = (label) =>
	label
		.trim()
		.toLowerCase()
		.replace(/[^\p{L}\p{N}]+/gu, "_")
		.replace(/^[\d_]+|_+$/g, "");
const toLabel = (name) => name.replace(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());
// Entries are parted by commas, semicolons or lines. One that holds any of those is written in quotes.
const joinList = (list = []) =>
	list.map((entry) => (/[,;"]/.test(entry) ? `"${entry.replaceAll('"', '""')}"` : entry)).join(", ");
const splitList = (text) =>
	[...text.matchAll(/\s*(?:"((?:[^"]|"")*)"|([^,;\n]+))/g)]
		.map(([, quoted, plain]) => (quoted?.replaceAll('""', '"') ?? plain).trim())
		.filter(Boolean);
const pathsOf = (fields = []) =>
	fields.flatMap(({ name, columns }) => (columns?.length ? columns.map((column) => `${name}.${column.name}`) : [name]));

function bindName(label, name, definition) {
	name.value = definition.name ?? "";
	label.value = definition.label || toLabel(name.value);
	label.dataset.saved = definition.label ?? "";
	let follows = !name.value;
	label.addEventListener("input", () => {
		if (follows) name.value = toName(label.value);
	});
	name.addEventListener("input", () => {
		follows = !name.value;
	});
}

// A table's columns come after its own controls, so the first match is always the item's own.
const control = (item, key) => item.querySelector(`[data-key=${key}]`);
const part = (item, name) => item.querySelector(`:scope > [data-part=${name}]`);

// Only the roles that fit the field's kind are offered. One that no longer fits is guessed afresh.
function offerRoles(select, fitting, chosen) {
	const options = fitting.map(({ role, title }) => new Option(title, role));
	select.replaceChildren(new Option("Guess on saving", ""), new Option("None", "none"), ...options);
	select.value = chosen;
	if (select.selectedIndex < 0) select.value = "";
}

// A role belongs to one field, so choosing it takes it from the field that had it.
function takeRole(item) {
	const { value } = control(item, "role");
	for (const other of item.parentElement.children) {
		if (value && other !== item && control(other, "role").value === value) control(other, "role").value = "none";
	}
}

/** @param {any} field */
function addField(list, field = { type: "text" }, table = "") {
	const item = byId("field-template").content.firstElementChild.cloneNode(true);
	const columns = part(item, "columns").firstElementChild;
	const kind = control(item, "type");
	if (list !== byId("fields")) kind.querySelector("[value=table]").remove();
	bindName(control(item, "label"), control(item, "name"), field);
	kind.value = field.type;
	const sample = samples[table + field.name];
	if (typeof sample === "string")
		Object.assign(part(item, "sample"), { hidden: false, textContent: `In the sample: ${sample}` });
	item.dataset.savedName = isNew ? "" : (field.name ?? "");
	const showRoles = (chosen) => {
		const known = list === byId("fields") ? roles.fields : roles.columns;
		offerRoles(
			control(item, "role"),
			known.filter(({ types }) => types.includes(kind.value)),
			chosen,
		);
	};
	showRoles(field.role ?? "");
	kind.addEventListener("change", () => showRoles(control(item, "role").value));
	control(item, "role").addEventListener("change", () => takeRole(item));
	for (const key of TEXT_KEYS) control(item, key).value = field[key] ?? "";
	control(item, "match_on").value = joinList(field.match_on);
	control(item, "hints").value = joinList(field.hints);
	control(item, "choices").value = joinList(field.choices);
	control(item, "required").checked = Boolean(field.required);
	control(item, "weight").value = field.weight ?? 1;
	control(item, "compare").value = field.compare ?? "value";

	// A hidden part is disabled, or its required boxes would stop the form with nothing to show for it.
	const showParts = () => {
		part(item, "choices").hidden = control(item, "choices").disabled = kind.value !== "choice";
		part(item, "columns").hidden = part(item, "columns").disabled = kind.value !== "table";
		if (kind.value === "table" && !columns.children.length) addField(columns);
	};
	const actions = {
		more(button) {
			button.ariaExpanded = String(!part(item, "more").toggleAttribute("hidden"));
		},
		up(button) {
			item.previousElementSibling?.before(item);
			button.focus();
		},
		down(button) {
			item.nextElementSibling?.after(item);
			button.focus();
		},
		remove: () => item.remove(),
		column: () => control(addField(columns), "label").focus(),
	};
	for (const button of item.querySelectorAll("[data-do]"))
		button.addEventListener("click", () => actions[button.dataset.do](button));
	kind.addEventListener("change", showParts);
	for (const column of field.columns ?? []) addField(columns, column, `${field.name}.`);
	showParts();
	list.append(item);
	return item;
}

function named(label, name) {
	const [title, identifier] = [label.value.trim(), name.value.trim()];
	// A label that the name gives anyway is left out, unless it was there: that would make a new version.
	const isImplied = title === toLabel(identifier) && title !== label.dataset.saved;
	return { name: identifier, label: isImplied ? "" : title };
}

function readFields(list) {
	return [...list.children].map((item) => {
		const type = control(item, "type").value;
		return {
			...named(control(item, "label"), control(item, "name")),
			type,
			role: control(item, "role").value || null,
			...Object.fromEntries(TEXT_KEYS.map((key) => [key, control(item, key).value.trim()])),
			match_on: splitList(control(item, "match_on").value),
			formerly: item.dataset.savedName ? [item.dataset.savedName] : [],
			required: control(item, "required").checked,
			weight: Number(control(item, "weight").value || 1),
			compare: control(item, "compare").value,
			hints: splitList(control(item, "hints").value),
			choices: type === "choice" ? splitList(control(item, "choices").value) : [],
			columns: type === "table" ? readFields(part(item, "columns").firstElementChild) : [],
		};
	});
}

function browserLocale() {
	const { language, region } = new Intl.Locale(navigator.language).maximize();
	const own = `${language}_${region}`;
	return byId("type-locale").querySelector(`[value="${own}"]`) ? own : "en_US";
}

// A rule calls fields by their names in the API, which nobody should have to guess.
function showRuleNames() {
	const rules = byId("type-rules");
	const paths = pathsOf(readFields(byId("fields"))).filter((path) => /^[^.]+(\.[^.]+)?$/.test(path));
	const buttons = paths.map((path) => {
		const button = Object.assign(document.createElement("button"), {
			type: "button",
			className: "small",
			textContent: path,
		});
		button.addEventListener("click", () => {
			rules.setRangeText(path, rules.selectionStart, rules.selectionEnd, "end");
			rules.focus();
		});
		return button;
	});
	byId("rule-names").replaceChildren(...buttons);
}

function dropBlankRows() {
	const isBlank = (item) => [...item.querySelectorAll("input:not([type])")].every((input) => !input.value.trim());
	for (const item of form.querySelectorAll(".field-list > li")) {
		const isOnlyColumn = item.parentElement !== byId("fields") && item.matches(":only-child");
		if (isBlank(item) && !isOnlyColumn) item.remove();
	}
}

function lostPaths(before = [], after = []) {
	return before.flatMap(({ name, columns }) => {
		const kept = after.find((field) => field.name === name || field.formerly.includes(name));
		return kept ? lostPaths(columns, kept.columns).map((column) => `${name}.${column}`) : [name];
	});
}

function agreesToLose(fields) {
	const lost = lostPaths(schema.fields, fields);
	return (
		!("inUse" in form.dataset) ||
		!lost.length ||
		confirm(`Save without ${lost.join(", ")}? Waiting documents lose those values.`)
	);
}

function showError(message) {
	// The service sets a rule in backticks.
	const parts = message
		.split("`")
		.map((text, at) => (at % 2 ? Object.assign(document.createElement("code"), { textContent: text }) : text));
	byId("type-error").replaceChildren(...parts);
	byId("type-error").hidden = false;
	byId("type-error").scrollIntoView({ block: "nearest" });
}

bindName(byId("type-label"), byId("type-name"), schema);
byId("type-locale").value = schema.locale ?? browserLocale();
byId("type-description").value = schema.description ?? "";
byId("type-rules").value = (schema.rules ?? []).join("\n");
byId("type-hints").value = joinList(schema.hints);
for (const field of schema.fields ?? []) addField(byId("fields"), field);
showRuleNames();

byId("add-field").addEventListener("click", () => control(addField(byId("fields")), "label").focus());
byId("save-type").addEventListener("click", dropBlankRows);
for (const event of ["input", "click"]) byId("fields").addEventListener(event, showRuleNames);

// Among the fields, Enter goes on to the next. It must not save half a type.
byId("fields").addEventListener("keydown", (event) => {
	if (event.key !== "Enter" || event.isComposing || event.target.matches("button")) return;
	event.preventDefault();
	const item = event.target.closest("li");
	control(item.nextElementSibling ?? addField(item.parentElement), "label").focus();
});

form.addEventListener("submit", async (event) => {
	event.preventDefault();
	const fields = readFields(byId("fields"));
	if (!agreesToLose(fields)) return;
	try {
		const saved = await call(form.dataset.method, form.dataset.url, {
			...named(byId("type-label"), byId("type-name")),
			version: schema.version,
			description: byId("type-description").value.trim(),
			locale: byId("type-locale").value,
			hints: splitList(byId("type-hints").value),
			fields,
			rules: byId("type-rules")
				.value.split("\n")
				.map((rule) => rule.trim())
				.filter(Boolean),
		});
		location.assign(`${form.dataset.done}?saved=${encodeURIComponent(saved.name)}`);
	} catch (error) {
		showError(error.message);
	}
});

byId("type-file")?.addEventListener("change", async ({ target }) => {
	const [file] = target.files;
	try {
		const name = new URLSearchParams({ name: toName(file.name.split(".")[0]) });
		const saved = [];
		// One type, or a list of them, as evaluate and replay take.
		for (const type of [JSON.parse(await file.text())].flat())
			saved.push(await call("POST", `${form.dataset.url}?${name}`, type));
		location.assign(form.dataset.done + (saved.length === 1 ? `${encodeURIComponent(saved[0].name)}/edit/` : ""));
	} catch (error) {
		target.value = "";
		showError(`${file.name}: ${error.message}`);
	}
});
