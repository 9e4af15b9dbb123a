// A document's page: choosing a value shows where it stands, beside the others of its line.
import { byId } from "./dom.js";
import { Pages } from "./page/pages.js";
import { pageViewer } from "./page/tools.js";

const { viewer, commands, search } = pageViewer();
const markOf = ({ dataset }) => dataset.box && { page: Number(dataset.page), box: JSON.parse(dataset.box), kind: dataset.stage, label: dataset.label };
const valuesIn = (element) => [...element.querySelectorAll("button.value")];

function choose(value) {
  const line = value.closest("tr");
  document.querySelector("tr.chosen")?.classList.remove("chosen");
  line.classList.add("chosen");
  const marks = valuesIn(line).map(markOf).filter(Boolean);
  const byPlace = Map.groupBy(marks, (mark) => `${mark.page} ${mark.box}`);
  viewer.mark("lit", [...byPlace.values()].map((same) => ({ ...same[0], label: same.map((mark) => mark.label).join(", ") })));
  // Gold seldom comes with a box, so its text is looked for instead.
  const unplaced = !markOf(value) && !valuesIn(line).some((other) => markOf(other) && other.textContent === value.textContent);
  search(unplaced ? value.dataset.text : "");
  viewer.reveal(markOf(value) || marks[0]);
}

viewer.scroller.classList.add("panning");
viewer.open(new Pages(JSON.parse(byId("pages").textContent)));
viewer.mark("values", valuesIn(document).map(markOf));
addEventListener("click", ({ target }) => commands[target.closest("[data-command]")?.dataset.command]?.());
addEventListener("focusin", ({ target }) => target.matches("button.value") && choose(target));

const asked = document.querySelector("tr.asked.differs") ?? document.querySelector("tr.asked");
asked?.scrollIntoView({ block: "center" });
if (asked && valuesIn(asked).length) choose(valuesIn(asked)[0]);
