// A document's pictures and words, fetched when first needed.
import { call } from "../../touchpoint/api.js";
import { make } from "../dom.js";

// Each takes about 10 MB.
const KEPT_PICTURES = 10;
const KEPT_WORD_LISTS = 400;
const pictures = new Map();
const wordLists = new Map();

function remembered(cache, limit, key, load) {
	const entry = cache.get(key) ?? load();
	cache.delete(key);
	cache.set(key, entry);
	if (cache.size > limit) cache.delete(cache.keys().next().value);
	return entry;
}

async function paint(canvas, url) {
	const bitmap = await createImageBitmap(await (await fetch(url)).blob());
	Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
	canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
}

export class Pages {
	constructor({ document, first_image, pages = [] }) {
		this.base = `/api/v1/documents/${document}/`;
		this.firstImage = first_image;
		this.sizes = pages;
		this.count = pages.length;
		this.turns = new Map();
		this.read = new Map();
	}

	has = (number) => number >= 1 && number <= this.count;
	ratio = (number) => this.sizes[number - 1][0] / this.sizes[number - 1][1];
	turn = (number) => this.turns.get(number) ?? 0;
	url = (number, size = "page") =>
		this.firstImage.replace("/pages/1/", `/pages/${number}/`).replace("size=page", `size=${size}`);

	/**
	 * The page on a canvas, and a promise of whether it could be loaded. An <img> would be decoded
	 * again for the screen and for each crop, while the person waits; this is decoded once, ahead.
	 */
	picture(number, size) {
		const url = this.url(number, size);
		return remembered(pictures, KEPT_PICTURES, url, () => {
			const image = make("canvas", { role: "img", "aria-label": `Page ${number}`, width: 0, height: 0 });
			return {
				image,
				ready: paint(image, url).then(
					() => true,
					() => void pictures.delete(url),
				),
			};
		});
	}

	async words(number) {
		const url = `${this.base}pages/${number}/words/`;
		const load = () =>
			call("GET", url).then(
				(page) => page.words,
				() => void wordLists.delete(url),
			);
		const words = await remembered(wordLists, KEPT_WORD_LISTS, url, load);
		if (words) this.read.set(number, words);
		return words ?? [];
	}

	prefetch = (number) => Promise.all([this.picture(number).ready, this.words(number)]);
	search = (q, options) => call("GET", `${this.base}search/?${new URLSearchParams({ q, ...options })}`);
	recognise = async (number, box) => (await call("POST", `${this.base}pages/${number}/read/`, { box })).words;
}
