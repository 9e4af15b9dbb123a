// Taking print from the page with the pointer: a click on a word, or a dragged box.
import { spanning } from "./boxes.js";
import { wordAt, wordsIn } from "./words.js";

const DRAG_FROM = 5;

/** Calls `onPick({page, words, box, adds, rereads})`. `box` is there only for a drag. */
export function listenForPicks(viewer, onPick) {
	const { scroller } = viewer;
	let start = null;
	let hovered = null;
	const known = (page) => viewer.pages.read.get(page) ?? [];
	const isDrag = (event) => Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG_FROM;
	const boxTo = (event) => spanning(start.point, viewer.locate(event, start.page).point);

	function clear() {
		start = hovered = null;
		for (const layer of ["hover", "dragged"]) viewer.mark(layer, []);
	}

	// The field being filled keeps the focus.
	scroller.addEventListener("mousedown", (event) => event.preventDefault());
	scroller.addEventListener("pointerdown", (event) => {
		if (event.button !== 0 || !event.target.closest(".sheet") || event.target.matches("button")) return;
		start = { ...viewer.locate(event), clientX: event.clientX, clientY: event.clientY };
		scroller.setPointerCapture(event.pointerId);
	});
	scroller.addEventListener("pointermove", (event) => {
		if (start && isDrag(event)) {
			const [page, box] = [start.page, boxTo(event)];
			viewer.mark("dragged", [{ page, box }]);
			viewer.mark(
				"hover",
				wordsIn(known(page), box).map((word) => ({ page, box: word.box })),
			);
		} else if (!start && viewer.pages) {
			const { page, point } = viewer.locate(event);
			const word = event.target.closest(".sheet") && !scroller.matches(".panning") ? wordAt(known(page), point) : null;
			if (word === hovered) return;
			hovered = word;
			scroller.classList.toggle("on-word", Boolean(word));
			viewer.mark("hover", [{ page, box: word?.box }]);
		}
	});
	scroller.addEventListener("pointerup", async (event) => {
		if (!start) return;
		const { page, point } = start;
		const [pages, box] = [viewer.pages, isDrag(event) ? boxTo(event) : null];
		clear();
		const all = await pages.words(page);
		const words = box ? wordsIn(all, box) : [wordAt(all, point)].filter(Boolean);
		if (pages === viewer.pages && (box || words.length))
			onPick({ page, words, box, adds: event.shiftKey, rereads: event.altKey });
	});
	scroller.addEventListener("pointercancel", clear);
	scroller.addEventListener("pointerleave", clear);
}
