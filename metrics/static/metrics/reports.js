// Printing, the filters and the threshold slider.
const SVG = "http://www.w3.org/2000/svg";

document.querySelector("[data-print]")?.addEventListener("click", () => print());

const filters = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const field = /** @type {HTMLSelectElement} */ (document.getElementById("field"));
field?.addEventListener("change", () => filters.requestSubmit());
// The chosen field belongs to the type that is being left.
filters?.querySelector("[name=document_type]").addEventListener("change", () => {
	if (field) field.value = "";
});

// A date input reports a change after every digit, and the other date often follows. So typed
// dates wait until the focus has left them both, and Apply shows meanwhile.
const dates = [...(filters?.querySelectorAll("input") ?? [])].filter(({ type }) => type === "date");
const apply = document.getElementById("apply");
if (apply) apply.hidden = true;
for (const input of dates) {
	input.addEventListener("change", (event) => {
		event.stopPropagation();
		apply.hidden = false;
	});
	input.addEventListener("keydown", ({ key }) => key === "Enter" && filters.requestSubmit());
	input.addEventListener("blur", ({ relatedTarget }) => {
		const isChanged = dates.some((each) => each.value !== each.defaultValue);
		// Another control of the form will submit it, and a closed picker or window keeps the focus.
		if (isChanged && !filters.contains(/** @type {Node} */ (relatedTarget)) && document.activeElement !== input) {
			filters.requestSubmit();
		}
	});
}

// Empty filters stay out of the address, which people copy and send.
filters?.addEventListener("formdata", ({ formData }) => {
	for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

const slider = /** @type {HTMLInputElement} */ (document.getElementById("threshold"));
if (slider) {
	const stops = JSON.parse(document.getElementById("stops").textContent);
	const stats = document.querySelectorAll(".stat");
	const charts = [...document.querySelectorAll(".follows-slider svg[data-plot]")];
	const cursors = charts.map((chart) => {
		const cursor = chart.appendChild(document.createElementNS(SVG, "path"));
		cursor.classList.add("cursor");
		return { cursor, plot: chart.getAttribute("data-plot").split(" ").map(Number) };
	});

	const show = () => {
		const { threshold, stats: figures } = stops[slider.value];
		document.getElementById("threshold-shown").textContent = threshold;
		slider.setAttribute("aria-valuetext", threshold);
		figures.forEach(([text, range, note, link], at) => {
			const value = stats[at].querySelector(".stat-value");
			value.textContent = text;
			value.classList.toggle("loss", text.startsWith("−"));
			value.classList.toggle("none", text === "no data");
			if (link) value.setAttribute("href", link);
			else value.removeAttribute("href");
			stats[at].querySelector(".stat-range").textContent = range;
			stats[at].querySelector(".stat-note").textContent = note;
		});
		for (const {
			cursor,
			plot: [left, top, right, bottom],
		} of cursors) {
			cursor.setAttribute("d", `M${left + threshold * (right - left)} ${top}V${bottom}`);
		}
	};
	// The address and the downloads follow the slider, so going back or sending a link keeps it.
	const keep = () => {
		const { threshold } = stops[slider.value];
		document.getElementById("threshold-kept").setAttribute("value", threshold);
		document.querySelector("[data-of=Threshold]").textContent = threshold;
		const withThreshold = (address) => {
			const url = new URL(address, location.href);
			url.searchParams.set("threshold", threshold);
			return url.href;
		};
		history.replaceState(null, "", withThreshold(location.href));
		for (const link of document.querySelectorAll("[data-this-page]")) {
			link.setAttribute("href", withThreshold(link.getAttribute("href")));
		}
	};
	slider.addEventListener("input", show);
	slider.addEventListener("change", keep);
	show();
}
