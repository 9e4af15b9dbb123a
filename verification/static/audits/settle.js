// The page follows the dispute in focus, and typing a third value chooses it.
import { targetOf } from "../touchpoint/events.js";

function follow(target) {
	const number = target.closest("[data-dispute]")?.dataset.dispute;
	if (!number) return;
	for (const mark of document.querySelectorAll("[data-mark]"))
		mark.classList.toggle("current", mark.getAttribute("data-mark") === number);
	const sheets = document.querySelector(".sheets");
	const mark = sheets.querySelector(".current");
	if (mark)
		sheets.scrollTop += mark.getBoundingClientRect().top - sheets.getBoundingClientRect().top - sheets.clientHeight / 2;
}

document.addEventListener("focusin", ({ target }) => follow(target));
document.addEventListener("input", (event) => {
	const target = targetOf(event);
	if (target.type === "text") target.closest("[data-dispute]").querySelector("[value=other]").checked = true;
});
follow(document.querySelector("[data-dispute]"));
