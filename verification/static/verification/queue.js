// Working through the queue: claiming a document, opening it, and what to do when the claim is lost.
import { call } from "../touchpoint/api.js";
import { noteActivity } from "./active-time.js";
import { Autosave } from "./autosave.js";
import { byId, counted, debounced, make, setText } from "./dom.js";
import { Draft } from "./draft.js";
import { blockWhile, ignoreRepeats, ignoreTyping } from "./input-guard.js";
import { tell } from "./messages.js";
import { Pages } from "./page/pages.js";
import { postWithRetry, showTrouble } from "./retry.js";
import { briefly, describeEdits, suggest } from "./suggestions.js";

const BEAT_EVERY = 20_000;
const LOOK_FOR_WORK_EVERY = 2500;
const MOST_PAGES_AHEAD = 4;

export class ReviewQueue {
	busy = false;

	/** @param {import("./workspace.js").Workspace} workspace */
	constructor(workspace, settings) {
		this.workspace = workspace;
		this.settings = settings;
		setInterval(() => workspace.form && workspace.autosave.beat(), BEAT_EVERY);
		setInterval(() => this.#isIdle() && !document.hidden && this.#lookForWork(), LOOK_FOR_WORK_EVERY);
		document.addEventListener("visibilitychange", () => document.hidden && workspace.form && workspace.autosave.beat());
		addEventListener("pagehide", () => {
			if (!workspace.form) return;
			workspace.editor.commit();
			workspace.autosave.flush();
		});
		blockWhile(byId("workspace"), () => this.busy);
	}

	/** Sends what closed tabs left behind, then opens the document with this id, or else the next. */
	start = (id) =>
		this.run(async () => {
			for (const [left, state] of Autosave.leftBehind(this.settings)) {
				await new Autosave(this.settings, left, state, { onRefused: this.#salvage }).flush();
			}
			if (!id) return this.openNext();
			const [form, refusal] = await this.#claim(id);
			if (form) this.open(form);
			else this.#stop("That document cannot be opened", refusal);
		});

	post = (route, data) => postWithRetry(this.settings.api + route, data);

	/**
	 * One step at a time. Whatever goes wrong, the person is told and is not left stranded.
	 * A refused save can reload the document at any moment, so a step keeps the autosave that it began with.
	 */
	async run(step) {
		if (this.busy) return;
		const { workspace } = this;
		this.busy = true;
		document.body.classList.add("busy");
		try {
			await step();
		} catch (error) {
			if (error.told) return;
			const isOutOfDate = error.status === 409 || error.status === 404 || error.body?.concerns;
			if (workspace.form && isOutOfDate) return await this.#recover(error, workspace.autosave);
			if (!workspace.form || workspace.autosave.closed) this.#show("nothing");
			tell(error.message, "error");
		} finally {
			this.busy = false;
			document.body.classList.remove("busy");
		}
	}

	async openNext() {
		const form = await this.post("next/", this.settings.queue);
		if (form) return this.open(form);
		this.#show("nothing");
		this.#lookAhead();
	}

	open(form) {
		const { workspace } = this;
		noteActivity();
		const paths = form.schema.fields.flatMap((field) => [
			[field.name, field.title],
			...field.columns.map((column) => [`${field.name}.${column.name}`, column.title]),
		]);
		const state = { version: form.version, shape: form.shape, file: form.file, titles: Object.fromEntries(paths) };
		const autosave = new Autosave(this.settings, form.id, state, {
			onSaved: (answer, unsent) =>
				workspace.autosave === autosave && workspace.form && workspace.receive(answer, unsent),
			onRefused: this.#recover,
		});
		if (form.id !== workspace.form?.id) ignoreRepeats();
		document.body.dataset.showing = "document";
		workspace.open(form, autosave);
		document.body.dataset.document = form.document;
		this.#lookAheadSoon();
	}

	/** After a refusal: reload the document if it is still to be had, and stop if it is not. */
	#recover = async (error, autosave) => {
		const { workspace, settings } = this;
		const { file, titles } = autosave.about;
		const [form, refusal] = await this.#claim(autosave.id);
		if (!form) {
			workspace.editor.commit();
			ignoreTyping();
			const lines = describeEdits(autosave.unsent, titles);
			this.#stop(`You no longer have ${file}`, refusal, lines);
			const suggested = await suggest(settings, autosave.id, autosave.unsent);
			autosave.abandon();
			if (lines.length)
				setText(
					byId("stopped-fate"),
					suggested ? "These edits of yours went to it as suggestions:" : "These edits of yours were not saved:",
				);
			return;
		}
		const resuming = workspace.suspend();
		const unsent = autosave.abandon();
		this.open(form);
		const lost = error.status === 400 ? unsent : workspace.draft.recover(unsent);
		if (!workspace.resume(resuming)) ignoreTyping();
		const cause =
			error.status === 400 ? error.message : "This document or its type was changed elsewhere, and has been reloaded.";
		const lines = describeEdits(lost, titles);
		if (!lines.length) return tell(cause, "error");
		tell(`${cause} ${counted(lines.length, "edit")} could not be saved: ${briefly(lines)}.`, "lost");
		if (await suggest(settings, form.id, lost)) workspace.autosave.beat({ always: true });
	};

	/** Edits from a closed tab that came too late: those that still apply are saved, and the rest suggested. */
	#salvage = async (error, autosave) => {
		const { id, unsent, about } = autosave;
		const [form] = unsent.length && error.status !== 400 ? await this.#claim(id) : [];
		let lost = unsent;
		if (form) {
			const again = new Autosave(
				this.settings,
				id,
				{ version: form.version, shape: form.shape, ...about },
				{ onRefused: this.#salvage },
			);
			autosave.abandon();
			lost = new Draft(form, (edits) => again.add(edits)).recover(unsent);
			await again.flush();
		}
		const suggested = await suggest(this.settings, id, lost);
		if (!form) autosave.abandon();
		const lines = describeEdits(lost, about.titles);
		const fate = suggested ? "went to it as suggestions" : "could not be saved";
		if (lines.length) tell(`Your earlier edits to ${about.file ?? "a document"} ${fate}: ${briefly(lines)}.`, "lost");
	};

	/** Gives the form, or null and why not. */
	#claim(id) {
		const why = (error) => (error.status === 404 ? "It was deleted, or is not yours to see." : error.message);
		return this.post(`${id}/claim/`).then(
			(form) => [form, ""],
			(error) => [null, why(error)],
		);
	}

	/** Opens nothing until the person asks, since they may not have looked up from the keys. */
	#stop(title, cause, unsaved = []) {
		this.#show("stopped");
		// What was said of the document before would be taken to be about this one.
		if (byId("told").matches(".success")) byId("told").replaceChildren();
		setText(byId("stopped-title"), title);
		setText(byId("stopped-cause"), cause);
		setText(byId("stopped-fate"), "");
		byId("stopped-edits").replaceChildren(...unsaved.map((line) => make("li", {}, line)));
		byId("stopped-title").focus();
	}

	#show(showing) {
		this.workspace.close();
		document.body.dataset.showing = showing;
	}

	#isIdle = () => document.body.dataset.showing === "nothing" && !this.busy && !document.querySelector("dialog[open]");

	async #lookForWork() {
		if ((await this.#lookAhead()) && this.#isIdle()) this.run(() => this.openNext());
	}

	#lookAheadSoon = debounced(() => this.#lookAhead(), 120);

	/** Counts the queue, and fetches the pages that will be wanted next. That claims nothing. */
	async #lookAhead() {
		const { workspace, settings } = this;
		const form = workspace.form;
		const url = `${settings.api}queue/?${new URLSearchParams(settings.queue)}`;
		const state = await call("GET", url).catch((error) => error.status === 401 && showTrouble("signed-out"));
		if (!state || form !== workspace.form) return;
		setText(byId("waiting"), `${state.waiting.toLocaleString("en")} waiting`);
		if (byId("passed")) Object.assign(byId("passed"), { hidden: !state.passed, textContent: `${state.passed} passed` });
		byId("skipped").hidden = !state.skipped;
		setText(byId("skipped"), `Bring back ${counted(state.skipped, "skipped document")}`);
		if (!form) {
			showTrouble(null);
			return state.waiting;
		}
		const marked = new Set(
			workspace.draft
				.places()
				.map((place) => workspace.draft.value(place)?.page)
				.filter(workspace.pages.has),
		);
		const own = [...marked].slice(0, MOST_PAGES_AHEAD).map((number) => [workspace.pages, number]);
		const [first, ...later] = state.upcoming.map((upcoming) => [new Pages(upcoming), 1]);
		for (const [pages, number] of [first, ...own, ...later].filter(Boolean)) {
			if (form === workspace.form) await pages.prefetch(number);
		}
	}
}
