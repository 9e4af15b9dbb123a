// Which places need a person, and why.
import { cellOf, keyOf, own } from "./draft.js";

export const TYPE = { field: "_type" };

const UNSURE_BELOW = 0.9;
// A failed sum marks its whole column, but Enter stops only at the first of so many cells.
const MOST_STOPS = 4;

export class Checks {
	#accepted = new Set();
	#byPlace = new Map();

	/**
	 * In a `blind` form nothing is known, so every place needs a person once. In a `reopened` one a
	 * person has approved every value, so the machine's doubts no longer count.
	 */
	constructor(draft, { blind, reopened }) {
		this.draft = draft;
		this.blind = blind;
		this.reopened = reopened;
	}

	receive({ concerns, table_confidence }) {
		const { fields } = this.draft;
		const known = new Set(this.concerns?.map((concern) => concern.message));
		this.concerns = concerns;
		this.tableConfidence = table_confidence;
		this.#byPlace.clear();
		for (const concern of concerns) {
			const cells = concern.cells.map(([table, at, column]) => ({
				field: `${table}.${column}`,
				row: fields[table][at]._id,
			}));
			// A table's place is its first cell, which a sum that also names other fields says nothing about.
			const isPlace = (field) => Object.hasOwn(fields, field) && !(fields[field]?.length && concern.fields.length > 1);
			const named =
				concern.kind === "unsure_type" ? [TYPE] : concern.fields.filter(isPlace).map((field) => ({ field }));
			concern.grave = concern.blocks || concern.needs_reason || Boolean(concern.document);
			concern.places = [...named, ...cells];
			for (const [at, place] of concern.places.entries()) {
				const stops = cells.length <= MOST_STOPS || at <= named.length;
				const reason = { ...concern, stops };
				this.#byPlace.set(keyOf(place), [...(this.#byPlace.get(keyOf(place)) ?? []), reason]);
				// What an edit has just broken deserves another look, even where it was accepted before.
				if (!known.has(concern.message) && concern.kind !== "rule") this.#accepted.delete(keyOf(place));
			}
		}
	}

	accept = (place) => this.#accepted.add(keyOf(place));
	isAccepted = (place) => this.#accepted.has(keyOf(place));

	/** Each is {kind, label, message, grave, stops, document?}, the gravest first. */
	reasons(place) {
		const reasons = [...(this.#byPlace.get(keyOf(place)) ?? [])];
		if (place === TYPE) return reasons;
		const table = this.draft.tableOf(place);
		const opensTable =
			table && this.draft.definition(place) === table.columns[0] && place.row === this.firstCell(table).row;
		if (opensTable) reasons.push(...(this.#byPlace.get(keyOf({ field: table.name })) ?? []));
		// A blind form starts empty, which is no fault until the person has passed a field by.
		if (this.blind && !this.isAccepted(place)) return reasons.filter(({ kind }) => kind !== "required");
		if (this.reopened || this.isAccepted(place)) return reasons;
		const unsure = (message) => reasons.push({ kind: "unsure", label: "Unsure", message, stops: true });
		const entry = this.draft.entry(place);
		if (entry && entry.source !== "review") {
			const chance = `The machine is ${Math.floor(entry.confidence * 100 + 1e-6)}% sure`;
			if (entry.confidence < UNSURE_BELOW)
				unsure(entry.value == null ? `${chance} that this is absent.` : `${chance} of this.`);
			else if (entry.confidence == null) unsure("The machine gave no confidence for this.");
		}
		if (opensTable && (own(this.tableConfidence, table.name) ?? 1) < UNSURE_BELOW) {
			unsure(
				this.draft.rows(table).length
					? "Check that no row is missing or extra."
					: "The machine found no rows. Check that there are none.",
			);
		}
		return reasons;
	}

	needsPerson(place) {
		if (this.isAccepted(place)) return this.reasons(place).some((reason) => reason.blocks);
		if (this.blind && place !== TYPE && !this.draft.value(place)) return true;
		return this.reasons(place).some((reason) => reason.stops || reason.blocks);
	}

	open = () => [TYPE, ...this.draft.places()].filter((place) => this.needsPerson(place));

	/** The next place that needs a person, going round from the end to the start. */
	next(after) {
		const places = [TYPE, ...this.draft.places()];
		const at = after ? places.findIndex((place) => keyOf(place) === keyOf(after)) : -1;
		return [...places.slice(at + 1), ...places.slice(0, Math.max(at, 0))].find((place) => this.needsPerson(place));
	}

	firstCell(table) {
		return cellOf(table, this.draft.rows(table)[0]?._id ?? this.draft.spareRow(table), table.columns[0]);
	}
}
