// The pages in one scrolling column. Only those in view exist, so length costs nothing.
import { clamp, make } from "../dom.js";
import { turnBox, turnPoint } from "./boxes.js";

const GAP = 14;
const NARROWEST = 380;
// At the usual zoom a page is no taller than this or the window. Print is legible by then, and a
// larger monitor shows more of the page instead of larger letters.
const TALLEST = 1220;
// The share of the view that stays free under a revealed box, for the rows that follow it.
const ROOM_BELOW = 0.2;
const SHARP_UP_TO = 2100;

export class Viewer extends EventTarget {
	zoom = 1;
	current = 1;
	#places = [];
	#sheets = new Map();
	#layers = new Map();
	#laidOutFor = 0;
	#width = 0;
	#height = 0;

	constructor(scroller) {
		super();
		this.scroller = scroller;
		this.column = scroller.appendChild(make("div", { class: "sheets" }));
		scroller.addEventListener("scroll", () => this.#mount(), { passive: true });
		new ResizeObserver(() =>
			this.#laidOutFor !== scroller.clientWidth ? this.#keepingView(() => {}) : this.#mount(),
		).observe(scroller);
		scroller.addEventListener(
			"wheel",
			(event) => {
				if (!event.ctrlKey && !event.metaKey) return;
				event.preventDefault();
				this.zoomTo(this.zoom * Math.exp(-clamp(event.deltaY, -60, 60) / 300), event);
			},
			{ passive: false },
		);
	}

	open(pages) {
		this.pages = pages;
		this.#layers.clear();
		this.#sheets.clear();
		this.column.replaceChildren();
		this.dispatchEvent(new Event("open"));
		this.#layOut();
		this.scroller.scrollTo((this.#width - this.#laidOutFor) / 2, 0);
		this.#mount();
	}

	zoomTo(zoom, pointer) {
		this.#keepingView(() => (this.zoom = clamp(zoom, 0.25, 6)), pointer);
	}

	rotate() {
		const page = this.current;
		this.pages.turns.set(page, (this.pages.turn(page) + 1) % 4);
		this.#layOut();
		this.goTo(page);
		this.dispatchEvent(new Event("rotate"));
	}

	goTo(page) {
		this.scroller.scrollTop = this.#places[clamp(page, 1, this.pages.count) - 1].top - GAP;
		this.#mount();
	}

	/** Scrolls only if the box is not comfortably in view already. */
	reveal({ page = 0, box = null } = {}) {
		if (!box || !this.pages.has(page)) return;
		const place = this.#places[page - 1];
		const turned = turnBox(box, this.pages.turn(page));
		const along = (start, size, from, to, scrolled, seen, after) => {
			const [near, far] = [start + from * size, start + to * size];
			return near >= scrolled + 12 && far <= scrolled + seen - after
				? scrolled
				: Math.min(near - 24, (near + far) / 2 - seen * 0.45);
		};
		const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.scroller;
		this.scroller.scrollTo(
			along(place.left, place.width, turned[0], turned[2], scrollLeft, clientWidth, 0),
			along(place.top, place.height, turned[1], turned[3], scrollTop, clientHeight, clientHeight * ROOM_BELOW),
		);
		this.#mount();
	}

	/** Replaces a layer of marks, each {page, box, kind?, label?}. The layer's name is its CSS class. */
	mark(layer, marks) {
		this.#layers.set(
			layer,
			Map.groupBy(
				marks.filter((mark) => mark?.box),
				(mark) => mark.page,
			),
		);
		for (const [number, sheet] of this.#sheets) this.#drawLayer(sheet, number, layer);
	}

	/** The page under a pointer, or the given one, and the point on it as it was read. */
	locate({ clientX, clientY }, page) {
		const origin = this.column.getBoundingClientRect();
		const [x, y] = [clientX - origin.left, clientY - origin.top];
		page ??= this.#pageAt(y);
		const place = this.#places[page - 1];
		const point = [clamp((x - place.left) / place.width, 0, 1), clamp((y - place.top) / place.height, 0, 1)];
		return { page, point: turnPoint(point, -this.pages.turn(page)) };
	}

	#pageAt = (y) =>
		Math.max(
			0,
			this.#places.findLastIndex((place) => place.top <= y),
		) + 1;

	#layOut() {
		const room = this.scroller.clientWidth;
		this.#laidOutFor = room;
		let top = GAP;
		this.#places = this.pages.sizes.map(([across, down], at) => {
			const ratio = this.pages.turn(at + 1) % 2 ? down / across : across / down;
			const width = Math.round(
				this.zoom * Math.min(room - 2 * GAP, Math.max(NARROWEST, Math.max(TALLEST, innerHeight) * ratio)),
			);
			const place = { top, width, height: Math.round(width / ratio) };
			top += place.height + GAP;
			return place;
		});
		this.#width = Math.max(room, ...this.#places.map((place) => place.width + 2 * GAP));
		this.#height = top;
		for (const place of this.#places) place.left = Math.round((this.#width - place.width) / 2);
		Object.assign(this.column.style, { width: `${this.#width}px`, height: `${top}px` });
		for (const [number, sheet] of this.#sheets) this.#position(sheet, number);
	}

	#keepingView(change, pointer) {
		if (!this.pages || !this.scroller.clientWidth) return;
		const frame = this.scroller.getBoundingClientRect();
		const top = this.scroller.scrollTop ? frame.height / 2 : 0;
		const [x, y] = pointer ? [pointer.clientX - frame.left, pointer.clientY - frame.top] : [frame.width / 2, top];
		const shares = [(this.scroller.scrollLeft + x) / this.#width, (this.scroller.scrollTop + y) / this.#height];
		change();
		this.#layOut();
		this.scroller.scrollTo(shares[0] * this.#width - x, shares[1] * this.#height - y);
		this.#mount();
	}

	#mount() {
		if (!this.#places.length) return;
		const { scrollTop, clientHeight } = this.scroller;
		const [first, last] = [this.#pageAt(scrollTop - 100), this.#pageAt(scrollTop + clientHeight + 100)];
		for (const [number, sheet] of this.#sheets) {
			if (number >= first && number <= last) continue;
			sheet.remove();
			this.#sheets.delete(number);
		}
		for (let number = first; number <= last; number++) {
			if (!this.#sheets.has(number)) this.#addSheet(number);
		}
		this.current = this.#pageAt(scrollTop + Math.min(clientHeight / 2, this.#places[first - 1].height / 2));
		this.dispatchEvent(new Event("view"));
	}

	#addSheet(number) {
		const sheet = this.column.appendChild(make("div", { class: "sheet", "data-page": number }));
		this.#sheets.set(number, sheet);
		this.#show(sheet, number);
		this.#position(sheet, number);
		for (const layer of this.#layers.keys()) this.#drawLayer(sheet, number, layer);
		this.pages.words(number);
	}

	async #show(sheet, number) {
		const { image, ready } = this.pages.picture(number);
		sheet.prepend(image);
		if (await ready) return;
		const again = make("button", { class: "unloaded" }, "This page did not load. Try again");
		again.onclick = () => {
			again.remove();
			this.#show(sheet, number);
		};
		image.replaceWith(again);
	}

	#position(sheet, number) {
		const { left, top, width, height } = this.#places[number - 1];
		const turn = this.pages.turn(number);
		const [across, down] = turn % 2 ? [height, width] : [width, height];
		Object.assign(sheet.style, {
			left: `${left + (width - across) / 2}px`,
			top: `${top + (height - down) / 2}px`,
			width: `${across}px`,
			height: `${down}px`,
			rotate: turn ? `${turn * 90}deg` : "",
		});
		if (Math.max(width, height) * devicePixelRatio > SHARP_UP_TO) this.#sharpen(sheet, number);
	}

	async #sharpen(sheet, number) {
		const { image, ready } = this.pages.picture(number, "large");
		if ((await ready) && image.parentNode !== sheet) sheet.querySelector("canvas")?.replaceWith(image);
	}

	#drawLayer(sheet, number, layer) {
		const holder =
			sheet.querySelector(`.layer.${layer}`) ?? sheet.appendChild(make("div", { class: `layer ${layer}` }));
		holder.replaceChildren(
			...(this.#layers.get(layer).get(number) ?? []).map(({ box, kind, label }) => {
				const mark = make("i", { class: kind, "data-label": label });
				mark.style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]].map((side) => `${side * 100}%`).join(" ");
				return mark;
			}),
		);
	}
}
