// Typing into the focused field or cell, and the card beside it: crop, reasons and suggestions.
import { call } from "../../touchpoint/api.js";
import { stopwatch } from "../active-time.js";
import { byId, debounced, make, setText } from "../dom.js";
import { keyOf, own, setting } from "../draft.js";
import { reasonItem } from "../messages.js";
import { drawCrop } from "../page/crop.js";
import { alike, completions } from "../page/words.js";
import { editable, isParsed, spelledOut } from "./display.js";
import { understand } from "./parsing.js";

const MOST_ALTERNATIVES = 3;
// A weaker reading is seldom right, so it is listed only once the person steps through the others.
const WEAK_BELOW = 0.05;
const MOST_CHOICES = 12;
const LONGEST_SUGGESTION = 40;
const SOURCES = {
	memory: "Remembered from earlier documents.",
	"e-invoice": "From the e-invoice's data.",
	"payment-code": "From the payment code on the page.",
	barcode: "From a barcode on the page.",
};
const NOT_UNDERSTOOD = { date: "Not a date yet", amount: "Not an amount yet", number: "Not a number yet" };

const listEntry = ({ key, label }) => ({ value: key, label });

export class Editor {
	card = byId("card");
	/** @type {HTMLInputElement} */
	input;
	place = null;
	#typed = null;
	#suggestions = [];
	#chosen = -1;
	// What the person was last offered or took: if they go on to mend a slip in it, it still says where they read.
	#lastOffered = null;
	#lastTaken = null;
	#found = new Map();
	#inField = stopwatch();

	/** @param {import("../workspace.js").Workspace} workspace */
	constructor(workspace) {
		this.workspace = workspace;
		this.card.addEventListener("mousedown", (event) => event.target.closest("a") || event.preventDefault());
		// The crop is drawn for the card's width.
		addEventListener("resize", () => this.refresh());
	}

	/** The machine's readings are kept from the start, since an edit replaces them in the draft. */
	open() {
		const { draft } = this.workspace;
		this.end();
		this.#found.clear();
		this.firstSeen = new Map(draft.places().map((place) => [keyOf(place), draft.value(place)]));
	}

	/** The text being typed, which is then not committed. Null if there is none. */
	takeTyped() {
		if (this.#chosen >= 0) this.commit();
		const typed = this.#typed;
		this.#typed = null;
		return typed;
	}

	type(text) {
		this.input.value = text;
		this.input.setSelectionRange(text.length, text.length);
		this.#onInput();
	}

	/** Ticks or clears a flag. False in any other field. */
	toggle() {
		if (this.field.type !== "flag") return false;
		const { value, page, box } = this.shown ?? {};
		this.put({ value: String(value !== "true"), page, box });
	}

	get #isChoice() {
		return this.field.choices.length > 0;
	}

	get isDirty() {
		return this.#typed !== null || this.#chosen >= 0;
	}

	get field() {
		return this.workspace.draft.definition(this.place);
	}

	/** What would be committed now, or else what is there. */
	get shown() {
		return this.#suggestions[this.#chosen] ?? this.workspace.draft.value(this.place);
	}

	/** The shown value, with the place where it was found if it has none of its own. */
	get located() {
		const { shown } = this;
		return shown && { ...shown, ...this.#found.get(this.#sought) };
	}

	get #sought() {
		const { shown } = this;
		return shown && !shown.box && !shown.typed && !this.#isChoice && !this.field.list
			? `${this.place.field} ${shown.value}`
			: null;
	}

	begin(input, place, host) {
		this.input = input;
		this.place = place;
		input.readOnly = Boolean(this.field.computed);
		input.oninput = () => this.#onInput();
		this.#lastOffered = this.#lastTaken = null;
		this.#inField();
		host.append(this.card);
		this.card.hidden = false;
		this.revert();
	}

	end() {
		this.place = this.#typed = null;
		this.#chosen = -1;
		this.card.hidden = true;
		this.workspace.viewer.mark("suggested", []);
	}

	revert() {
		[this.#typed, this.#chosen] = [null, -1];
		this.refresh();
		this.input.select();
	}

	/** Follows the draft, and leaves alone what the person is in the middle of. */
	refresh() {
		if (!this.place) return;
		if (!this.isDirty) {
			const text = this.#text(this.workspace.draft.value(this.place));
			if (this.input.value !== text) {
				this.input.value = text;
				if (document.activeElement === this.input) this.input.select();
			}
			this.#suggestions = this.#alternatives();
		}
		this.#draw();
	}

	/** Puts the next or previous suggestion into the input. False if there are none. */
	step(direction) {
		const count = this.#suggestions.length;
		if (!count) return false;
		this.#chosen = ((this.#chosen + 1 + direction + count + 1) % (count + 1)) - 1;
		this.input.value = this.#chosen < 0 ? (this.#typed ?? this.#text(this.shown)) : this.#text(this.shown);
		if (this.#typed === null) this.input.select();
		this.#draw();
		this.workspace.light(this.located);
		return true;
	}

	commit() {
		if (!this.place || !this.isDirty) return;
		const old = this.workspace.draft.value(this.place);
		const typed = this.input.value.trim();
		if (this.#chosen >= 0) this.put(this.shown);
		else if (typed === this.#text(old)) this.revert();
		else this.put(typed ? { ...this.#whereItStands(typed, old), value: typed, typed: true } : null);
	}

	put(value, place = this.place) {
		if (place === this.place) [this.#typed, this.#chosen] = [null, -1];
		const changed = this.workspace.draft.commit([{ ...setting(place, value), seconds: this.#inField() }]);
		if (!changed) this.refresh();
	}

	#text = (value) => editable(this.field, value, this.workspace.draft.schema.locale);

	#whereItStands(typed, old) {
		const printed = this.#suggestions.find((each) => each.text?.toLowerCase() === typed.toLowerCase());
		const isMended = (each) => each && !isParsed(this.field) && alike(typed, each.value);
		// A few typed letters are part of many completions, so one that was only offered must be all there.
		const offered = this.#lastOffered && alike(this.#lastOffered.value, typed) ? this.#lastOffered : null;
		const mended = [this.#lastTaken, offered, old].find(isMended);
		const { text, page, box } = (printed && !printed.repeated ? printed : mended) ?? {};
		return { text, page, box };
	}

	#alternatives() {
		const current = this.workspace.draft.value(this.place)?.value;
		if (this.#isChoice) return this.#choices("");
		const first = this.firstSeen.get(keyOf(this.place));
		const others = (first?.alternatives ?? []).map((each) => ({ ...each, weak: each.confidence < WEAK_BELOW }));
		const rivals = own(this.workspace.form.matches, this.place.field)?.rivals ?? [];
		const readings = [...rivals.map(listEntry), ...(first && !this.field.computed ? [first, ...others] : [])];
		return readings.filter((each) => each.value !== current).slice(0, MOST_ALTERNATIVES);
	}

	#choices(typed) {
		const matching = this.field.choices
			.map((value) => ({ value }))
			.filter((choice) => this.#text(choice).toLowerCase().includes(typed.trim().toLowerCase()));
		return matching.slice(0, MOST_CHOICES);
	}

	#onInput() {
		this.#lastOffered = this.#suggestions[0] ?? this.#lastOffered;
		this.#lastTaken = this.#suggestions[this.#chosen] ?? this.#lastTaken;
		[this.#typed, this.#chosen] = [this.input.value, -1];
		if (this.field.list) this.#searchList(this.place, this.#typed);
		const isChoice = this.#isChoice;
		this.#suggestions = isChoice
			? this.#choices(this.#typed)
			: this.field.list
				? []
				: completions(this.workspace.pages, this.field, this.#typed);
		if (isChoice && this.#typed.trim() && this.#suggestions.length === 1) this.#chosen = 0;
		this.#draw();
	}

	#searchList = debounced(async (place, typed) => {
		if (place !== this.place || !typed.trim()) return;
		const url = `/api/v1/lists/${encodeURIComponent(this.field.list)}/entries/?${new URLSearchParams({ q: typed.slice(0, 200) })}`;
		const answer = await call("GET", url).catch(() => null);
		if (place !== this.place || typed !== this.#typed) return;
		this.#suggestions = (answer?.results ?? []).slice(0, MOST_CHOICES).map(listEntry);
		this.#draw();
		if (!this.#suggestions.length)
			setText(byId("understood"), answer ? "No entry of the list holds that" : "The list cannot be searched now");
	}, 80);

	#draw() {
		const { checks, pages } = this.workspace;
		const shown = this.located;
		drawCrop(byId("crop"), pages, shown);
		if (this.#sought && !this.#found.has(this.#sought)) this.#seek(this.place);
		setText(byId("no-crop"), byId("crop").hidden ? this.#whyNoCrop(shown) : "");
		const match = own(this.workspace.form.matches, this.place.field);
		const source = match?.why ? `${match.label}: ${match.why}` : own(SOURCES, shown?.source);
		const sourceNote = source && make("li", { class: "note" }, make("span", {}, source));
		byId("reasons").replaceChildren(
			...[...checks.reasons(this.place).map((reason) => reasonItem(reason)), sourceNote, this.#proposalNote()].filter(
				Boolean,
			),
		);
		const isListed = (value) => this.#chosen >= 0 || !value.weak;
		byId("suggestions").replaceChildren(
			...this.#suggestions.flatMap((value, at) => (isListed(value) ? [this.#option(value, at)] : [])),
		);
		this.workspace.viewer.mark("suggested", this.#suggestions.filter(isListed));
		byId("suggestions").hidden = !this.#suggestions.some(isListed);
		if (this.#chosen < 0) this.input.removeAttribute("aria-activedescendant");
		else this.input.setAttribute("aria-activedescendant", `suggestion-${this.#chosen}`);
		this.#showUnderstood();
	}

	/** The input covers the cell, where the proposal would otherwise show. */
	#proposalNote() {
		const proposed = this.workspace.proposals.at(this.place);
		const text =
			proposed &&
			(proposed.value ? `Proposed for this cell: ${this.#text(proposed)}` : "It is proposed to empty this cell.");
		return text && make("li", { class: "proposed" }, make("span", {}, text));
	}

	#whyNoCrop(shown) {
		if (this.field.computed) return "Computed from other fields.";
		// A choice is seldom printed, and its list says what to do.
		if (this.#isChoice) return "";
		if (this.field.list) return shown ? "" : "Type to search the list.";
		return shown ? "Not marked on the page." : "Type, click a word, or drag a box on the page.";
	}

	#seek = debounced(async (place) => {
		if (place !== this.place || !this.#sought) return;
		const [{ pages, form }, sought] = [this.workspace, this.#sought];
		const answer = await pages
			.search(this.shown.value.slice(0, 200), { type: form.type, field: place.field, most: 1 })
			.catch(() => null);
		if (!answer || form !== this.workspace.form) return;
		// A column repeats its values, so there only a single hit can be trusted.
		this.#found.set(sought, place.row && answer.more ? null : answer.hits[0]);
		if (place !== this.place || !this.located?.box) return;
		this.#draw();
		this.workspace.light(this.located);
	}, 40);

	#option(value, at) {
		const attributes = {
			id: `suggestion-${at}`,
			role: "option",
			"aria-selected": String(at === this.#chosen),
			onclick: () => this.put(value),
		};
		const hint = at === this.#chosen + 1 && make("kbd", { "aria-hidden": "true" }, this.place.row ? "Alt ↓" : "↓");
		const text = value.label || this.#text(value);
		// Longer readings often begin alike, so their ends must show.
		const brief =
			text.length > LONGEST_SUGGESTION ? `${text.slice(0, 18)} … ${text.slice(18 - LONGEST_SUGGESTION)}` : text;
		return make("li", { ...attributes, title: text }, make("span", {}, brief), hint);
	}

	#showUnderstood() {
		const shown = this.shown;
		const raw = this.#chosen < 0 && this.#typed !== null ? this.#typed.trim() : shown?.typed && shown.value;
		if (isParsed(this.field) && raw) return this.#askServer(this.place, raw, this.input.value, this.#chosen >= 0);
		if (this.#isChoice) return setText(byId("understood"), this.#aboutChoices());
		const applies =
			isParsed(this.field) && shown && this.input.value && (this.field.type === "date" || shown.source === "review");
		const cutOff = this.place.row && this.input.scrollWidth > this.input.clientWidth && this.input.value;
		setText(byId("understood"), (applies && this.#spelled(shown.value)) || cutOff || "");
	}

	#aboutChoices() {
		if (!this.#suggestions.length) return "No choice holds that";
		if (this.field.type === "flag") return "Space switches between Yes and No";
		return this.#typed === null && this.field.choices.length > MOST_CHOICES
			? `Type to search all ${this.field.choices.length} choices`
			: "";
	}

	#spelled = (canonical) => {
		const text = canonical && spelledOut(this.field, canonical, this.workspace.draft.schema.locale);
		return text && `Read as ${text}`;
	};

	#askServer = debounced(async (place, text, inInput, from_page) => {
		if (place !== this.place) return;
		const answer = await understand(this.workspace.form, place, { text, from_page });
		if (!answer || place !== this.place || inInput !== this.input.value) return;
		setText(byId("understood"), this.#spelled(answer.value) || NOT_UNDERSTOOD[this.field.type]);
	}, 60);
}
