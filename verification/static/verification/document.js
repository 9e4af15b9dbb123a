// A document's page: choosing a value shows where it stands, beside the others of its line.
import { targetOf } from "../touchpoint/events.js";
import { byId } from "./dom.js";
import { Pages } from "./page/pages.js";
import { pageViewer } from "./page/tools.js";

const { viewer, commands } = pageViewer();
const markOf = ({ dataset }) =>
	dataset.box && {
		page: Number(dataset.page),
		box: JSON.parse(dataset.box),
		kind: dataset.stage,
		label: dataset.label,
	};
const valuesIn = (element) => [...element.querySelectorAll("button.value")];

/** Gold seldom comes with a box. Such a value is where an equal one is, or else where it is first printed. */
async function find(value, line) {
	const placed = [value, ...valuesIn(line)].find((other) => markOf(other) && other.textContent === value.textContent);
	const { type, field, stage, label } = value.dataset;
	const search = () =>
		viewer.pages.search(value.textContent.slice(0, 200), { type, field, most: 1 }).then(
			({ hits }) => hits[0],
			() => null,
		);
	const place = placed ? markOf(placed) : await search();
	return place && { ...place, kind: stage, label };
}

async function choose(value) {
	const line = value.closest("tr");
	document.querySelector("tr.chosen")?.classList.remove("chosen");
	line.classList.add("chosen");
	const marks = await Promise.all(valuesIn(line).map((each) => find(each, line)));
	if (!line.matches(".chosen")) return;
	const byPlace = Map.groupBy(marks.filter(Boolean), (mark) => `${mark.page} ${mark.box}`);
	viewer.mark(
		"lit",
		[...byPlace.values()].map((same) => ({ ...same[0], label: same.map((mark) => mark.label).join(", ") })),
	);
	viewer.reveal(marks[valuesIn(line).indexOf(value)] ?? marks.find(Boolean));
}

viewer.scroller.classList.add("panning");
viewer.open(new Pages(JSON.parse(byId("pages").textContent)));
// Labels on every value would cover the print, so only the chosen line has them.
viewer.mark(
	"values",
	valuesIn(document)
		.map(markOf)
		.map((mark) => mark && { page: mark.page, box: mark.box, kind: mark.kind }),
);
addEventListener("click", (event) => commands[targetOf(event).closest("[data-command]")?.dataset.command]?.());
// Safari does not focus a button that is clicked.
for (const name of ["focusin", "click"])
	addEventListener(name, (event) => targetOf(event).matches("button.value") && choose(targetOf(event)));

const asked = document.querySelector("tr.asked.differs") ?? document.querySelector("tr.asked");
asked?.scrollIntoView({ block: "nearest" });
if (asked && valuesIn(asked).length) choose(valuesIn(asked)[0]);
