// The viewer with its toolbar: zoom, rotation, panning, page numbers, thumbnails and search.
import { byId, debounced, make, setText } from "../dom.js";
import { Viewer } from "./viewer.js";

const ZOOM_STEP = 1.25;
const SCREENFUL = 0.85;
// Thumbnails are drawn by the server, so they wait until the page itself is on screen.
const THUMBNAIL_DELAY = 250;

export function pageViewer() {
	const viewer = new Viewer(byId("scroller"));
	const commands = {
		"zoom-in": () => viewer.zoomTo(viewer.zoom * ZOOM_STEP),
		"zoom-out": () => viewer.zoomTo(viewer.zoom / ZOOM_STEP),
		"zoom-fit": () => viewer.zoomTo(1),
		rotate: () => viewer.rotate(),
		"scroll-down": () => viewer.scroller.scrollBy(0, viewer.scroller.clientHeight * SCREENFUL),
		"scroll-up": () => viewer.scroller.scrollBy(0, -viewer.scroller.clientHeight * SCREENFUL),
		"next-page": () => viewer.goTo(viewer.current + 1),
		"previous-page": () => viewer.goTo(viewer.current - 1),
		search: () => {
			byId("search").focus();
			byId("search").select();
		},
		pan: () => byId("pan").setAttribute("aria-pressed", viewer.scroller.classList.toggle("panning")),
	};
	const number = byId("page-number");
	number.onchange = () => viewer.goTo(parseInt(number.value, 10) || viewer.current);
	viewer.addEventListener("view", () => {
		if (document.activeElement !== number) number.value = viewer.current;
		setText(byId("page-count"), `of ${viewer.pages.count}`);
		setText(byId("zoom"), `${Math.round(viewer.zoom * 100)}%`);
	});
	panning(viewer.scroller);
	thumbnails(viewer, byId("thumbnails"));
	searching(viewer, byId("search"), byId("hits"));
	return { viewer, commands };
}

function panning(scroller) {
	scroller.addEventListener("pointerdown", (start) => {
		const drags = start.button === 1 || (start.button === 0 && scroller.classList.contains("panning"));
		if (!drags || start.target === scroller || start.target.matches("button") || start.pointerType === "touch") return;
		start.preventDefault();
		start.stopImmediatePropagation();
		const [left, top] = [scroller.scrollLeft + start.clientX, scroller.scrollTop + start.clientY];
		scroller.setPointerCapture(start.pointerId);
		scroller.onpointermove = (event) => scroller.scrollTo(left - event.clientX, top - event.clientY);
		scroller.onlostpointercapture = () => (scroller.onpointermove = null);
	});
}

function thumbnails(viewer, strip) {
	const inView = new IntersectionObserver(
		(entries) => {
			for (const { target, isIntersecting } of entries) {
				if (isIntersecting && target instanceof HTMLImageElement)
					target.src ||= viewer.pages.url(target.dataset.page, "thumb");
			}
		},
		{ root: strip, rootMargin: "100px" },
	);

	function follow() {
		const [old, button] = [strip.querySelector("[aria-current]"), strip.children[viewer.current - 1]];
		if (old === button) return;
		old?.removeAttribute("aria-current");
		button?.setAttribute("aria-current", "page");
		button?.scrollIntoView({ block: "nearest" });
	}

	const fill = debounced(() => {
		if (strip.hidden) return;
		strip.replaceChildren(
			...viewer.pages.sizes.map(([width, height], at) => {
				const image = make("img", { alt: "", "data-page": at + 1 });
				image.style.aspectRatio = width / height;
				inView.observe(image);
				const attributes = {
					type: "button",
					tabindex: -1,
					"aria-label": `Page ${at + 1}`,
					onclick: () => viewer.goTo(at + 1),
				};
				return make("button", attributes, image, String(at + 1));
			}),
		);
		follow();
	}, THUMBNAIL_DELAY);

	viewer.addEventListener("view", follow);
	viewer.addEventListener("open", () => {
		inView.disconnect();
		strip.replaceChildren();
		strip.hidden = viewer.pages.count < 2;
		fill();
	});
}

function searching(viewer, input, status) {
	let [hits, at, more] = [[], 0, false];

	function show() {
		viewer.mark(
			"hits",
			hits.map((hit, index) => ({ ...hit, kind: index === at ? "current" : null })),
		);
		setText(
			status,
			!input.value.trim() ? "" : hits.length ? `${at + 1} of ${hits.length}${more ? "+" : ""}` : "Not found",
		);
		viewer.reveal(hits[at]);
	}

	async function search() {
		const [text, pages] = [input.value, viewer.pages];
		const answer = text.trim() ? await pages.search(text).catch(() => null) : { hits: [] };
		if (text !== input.value || pages !== viewer.pages) return;
		if (!answer) return setText(status, "Search failed");
		({ hits, more } = answer);
		at = Math.max(
			0,
			hits.findIndex((hit) => hit.page >= viewer.current),
		);
		show();
	}

	input.oninput = debounced(search, 120);
	input.onkeydown = (event) => {
		if (event.key !== "Enter" || event.ctrlKey || event.metaKey || !hits.length) return;
		at = (at + (event.shiftKey ? hits.length - 1 : 1)) % hits.length;
		show();
	};
	viewer.addEventListener("open", () => {
		[input.value, hits] = ["", []];
		setText(status, "");
	});
}
