// The models' pages: their controls, and lighting a test file's values on its pages.
import { call } from "../touchpoint/api.js";
import { targetOf } from "../touchpoint/events.js";

function tell(form, message, kind) {
	Object.assign(form.querySelector("[role=status]"), {
		textContent: message,
		className: `notice ${kind}`,
		hidden: false,
	});
}

async function saveSettings(form) {
	const entry = (input) => [
		input.name,
		input.type === "checkbox" ? input.checked : input.value ? input.valueAsNumber : null,
	];
	await call("PATCH", form.dataset.settings, Object.fromEntries([...form.querySelectorAll("input")].map(entry)));
	tell(form, "Saved.", "success");
}

async function compare(form) {
	const path = `${form.elements.version.value}/compare/${form.elements.rival.value}/`;
	await call("POST", form.dataset.compare + path);
	location.assign(form.dataset.then + path);
}

document.addEventListener("submit", (event) => {
	const form = targetOf(event);
	const send = form.dataset.settings ? saveSettings : form.dataset.compare && compare;
	if (!send) return;
	event.preventDefault();
	send(form).catch((error) => tell(form, error.message, "error"));
});

// button[data-start]: call that API address, then go to `data-then`, where {id} is the answer's.
document.addEventListener("click", async (event) => {
	const button = targetOf(event).closest("button[data-start]");
	if (!button) return;
	const { start, then, model, version } = button.dataset;
	button.disabled = true;
	try {
		const answer = await call("POST", start, { model, version });
		location.assign(then.replace("{id}", answer.id));
	} catch (error) {
		alert(error.message);
	}
	button.disabled = false;
});

function light(row) {
	for (const part of document.querySelectorAll("[data-cell]"))
		part.classList.toggle("lit", part.getAttribute("data-cell") === row.dataset.cell);
	document.querySelector("path.lit")?.scrollIntoView({ block: "center" });
}

for (const row of document.querySelectorAll("tr[data-cell]")) row.addEventListener("focus", () => light(row));
document.querySelector(".files [aria-current]")?.scrollIntoView({ block: "nearest" });
const counted = document.querySelector("tr.counted");
if (counted) {
	counted.scrollIntoView({ block: "nearest" });
	light(counted);
}
