// The ways of leaving a document, and taking the last one back.
import { call } from "../touchpoint/api.js";
import { askSplit, askText, askToConfirm } from "./dialogs.js";
import { counted, pause } from "./dom.js";
import { commandButton, reasonItem, tell } from "./messages.js";
import { postWithRetry } from "./retry.js";

const MOST_CONCERNS_LISTED = 6;
const CLAIM_TRIES = 30;

const moveDocument = (id, move) => postWithRetry(`/api/v1/documents/${id}/${move}/`);

export class Decisions {
	/** @type {(() => Promise<any>) | null} Undoes the last decision, and gives its document's form. */
	#undo = null;

	/** @param {import("./queue.js").ReviewQueue} queue */
	constructor(queue) {
		this.queue = queue;
		this.workspace = queue.workspace;
		this.settings = queue.settings;
	}

	approve = () =>
		this.#decide(async ({ id, file }, autosave) => {
			const { queue } = this;
			await autosave.flush();
			const reason = autosave.refused ? null : await this.#askBeforeApproving();
			if (reason === null || autosave.refused) return;
			const answer = await autosave.act("submit", { reason, next: this.settings.queue });
			if (answer?.next) queue.open(answer.next);
			else await queue.openNext();
			if (this.settings.blind) return this.#report(`Submitted ${file}`, null);
			const message =
				answer.state === "second_approval" ? `Sent ${file} to a manager for a second approval` : `Approved ${file}`;
			this.#report(message, () => queue.post(`${id}/reopen/`), "Reopen");
		});

	skip = () => this.#leave("skip", "Skipped", async () => ({}));

	reject = () =>
		this.#leave(
			"reject",
			"Rejected",
			async () => {
				const title = this.workspace.form.reopened ? "Withdraw this delivered document" : "Reject this document";
				const reason = await askText({
					title,
					label: "Reason",
					action: "Reject",
					examples: ["Duplicate", "Unreadable", "Not ours", "Incomplete"],
				});
				return reason && { reason };
			},
			"return",
		);

	pass = () =>
		this.#leave(
			"pass",
			"Passed on",
			async () => {
				const comment = await askText({ title: "Pass to a manager", label: "Comment", action: "Pass on" });
				return comment && { comment };
			},
			"unpass",
		);

	split = () =>
		this.#decide(async ({ id, cuts }, autosave) => {
			if (this.workspace.pages.count < 2) return tell("A document of one page cannot be split.");
			const pages = await askSplit(this.workspace.pages, cuts);
			if (!pages) return;
			const { parts } = await autosave.act("split", { pages });
			this.#report(`Split into ${counted(parts.length, "document")}`, () => this.#joined(id));
			await this.#openOrNext(await this.#claimSoon(parts[0]));
		});

	join = () =>
		this.#decide(async ({ id }, autosave) => {
			const text =
				"The file becomes one document again, and edits made to its parts are dropped. You can then split it elsewhere.";
			if (!(await askToConfirm({ title: "Join the parts?", text, action: "Join" }))) return;
			await autosave.flush();
			const whole = await this.#joined(id).catch((error) => tell(error.message, "error"));
			if (whole === undefined) return;
			this.#report("Joined the parts", null);
			await this.#openOrNext(whole);
		});

	cancelReopening = () =>
		this.#decide(async ({ id, file }, autosave) => {
			await autosave.flush();
			await moveDocument(id, "discard");
			this.#report(`${file} stays as it was delivered`, null);
			await this.queue.openNext();
		});

	changeType = (type) => {
		const { workspace, queue } = this;
		if (type.name === workspace.form.type) return workspace.accept();
		return this.#decide(async ({ id, file, type: old }, autosave) => {
			const form = await autosave.act("type", { type: type.name });
			await this.#openOrNext(form);
			if (!form) return this.#report(`${file} went to those who review the type ${type.title}.`, null);
			const changeBack = async () => {
				await workspace.autosave.flush();
				const { version } = await queue.post(`${id}/claim/`);
				return queue.post(`${id}/type/`, { version, type: old });
			};
			this.#report(`Changed the type to ${type.title}`, old && changeBack);
		});
	};

	takeBack = () =>
		this.queue.run(async () => {
			const { workspace } = this;
			if (!this.#undo) return tell("There is nothing to take back.");
			workspace.editor.commit();
			await workspace.autosave?.flush();
			const form = await this.#undo().catch((error) => tell(error.message, "error"));
			this.#undo = null;
			if (form === undefined) return;
			// The document that had come next goes back to the queue, unless the undoing has ended it.
			if (workspace.form && workspace.form.id !== form?.id) await workspace.autosave.act("release").catch(() => {});
			tell(form ? `Back at ${form.file}` : "Taken back");
			await this.#openOrNext(form);
		});

	bringBackSkipped = () =>
		this.queue.run(async () => {
			await call("DELETE", `${this.settings.api}skips/`);
			await this.queue.openNext();
		});

	/** Runs `step(form, autosave)` once what the person was typing or picking is in the draft. */
	#decide(step) {
		const { workspace } = this;
		const { form, autosave } = workspace;
		return this.queue.run(async () => {
			await workspace.picking;
			workspace.editor.commit();
			await step(form, autosave);
		});
	}

	/** `undoing` is the move that puts the document back within the person's reach. */
	#leave(route, done, ask, undoing = "") {
		return this.#decide(async ({ id, file, reopened }, autosave) => {
			const data = await ask();
			if (!data) return;
			await autosave.act(route, data);
			this.#report(`${done} ${file}`, async () => {
				if (undoing) await moveDocument(id, undoing);
				// Skipping ends a reopening that changed nothing.
				return this.queue.post(`${id}/${reopened && !undoing ? "reopen" : "claim"}/`);
			});
			await this.queue.openNext();
		});
	}

	#report(message, undo, label = "Undo") {
		this.#undo = undo;
		tell(message, "success", ...(undo ? [commandButton("take-back", label)] : []));
	}

	/** The reason to approve with, which is empty if none is needed. Null stops the approval. */
	async #askBeforeApproving() {
		const { workspace } = this;
		const { checks, draft, form, blind } = workspace;
		const action = blind ? "Submit" : "Approve";
		const blocking = checks.concerns.find((concern) => concern.blocks);
		if (blocking) {
			workspace.focus(blocking.places[0] ?? workspace.place);
			tell(blocking.kind === "invalid" ? `${blocking.message} Correct or empty it.` : blocking.message, "error");
			return null;
		}
		const faults = checks.concerns.filter((concern) => concern.needs_reason);
		if (faults.length) {
			const points = faults.slice(0, MOST_CONCERNS_LISTED).map((fault) => reasonItem(fault));
			const examples = ["The document says so", "Not on the document", "Confirmed with the sender"];
			const reason = await askText({ title: `${action} anyway?`, label: "Reason", action, points, examples });
			if (reason === null && workspace.form) workspace.focus(faults[0].places[0] ?? workspace.place);
			return reason;
		}
		const places = draft.places();
		const isEmpty = blind && places.length && !places.some((place) => draft.value(place));
		const noTotal = checks.concerns.find((concern) => concern.kind === "no_total");
		const questions = [
			isEmpty && {
				title: "Submit an empty audit?",
				text: "You have keyed nothing. That says that none of these values is on the document.",
			},
			noTotal && { title: "Approve it without a total?", text: noTotal.message },
			form.cuts?.length && {
				title: "Approve it as one document?",
				text: `Another document may begin on page ${form.cuts.join(", ")}.`,
			},
		];
		for (const question of questions) {
			if (question && !(await askToConfirm({ ...question, action }))) return null;
		}
		return "";
	}

	async #joined(id) {
		return this.#claimSoon((await moveDocument(id, "join")).id);
	}

	/** A part, or a file that was joined again, is being extracted, which takes a moment. */
	async #claimSoon(id) {
		for (let tries = 0; tries < CLAIM_TRIES; tries++) {
			const form = await this.queue.post(`${id}/claim/`).catch(() => pause(150));
			if (form) return form;
		}
		return null;
	}

	#openOrNext = (form) => (form ? this.queue.open(form) : this.queue.openNext());
}
