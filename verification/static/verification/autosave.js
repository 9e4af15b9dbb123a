// Edits on their way to the server. They stay in the browser's storage until it has them.
import { stopwatch } from "./active-time.js";
import { newId } from "./dom.js";
import { postWithRetry } from "./retry.js";

export const EDITS_AT_ONCE = 2000;
// Two frames, so that an edit is on screen before the browser, and a server beside it, work on saving it.
const SEND_AFTER = 35;

export class Autosave {
	// `sending` is the request under way, kept whole so that a repeat is recognised as one.
	#state;
	#running = null;
	#busy = false;
	#uncounted = 0;
	#elapsed = stopwatch();

	/** `onSaved(answer, unsent)` and `onRefused(error, autosave)` are told of each outcome. */
	constructor(settings, id, state, { onSaved = null, onRefused }) {
		this.id = id;
		this.onSaved = onSaved;
		this.onRefused = onRefused;
		this.url = `${settings.api}${id}/`;
		this.key = Autosave.#prefix(settings) + id;
		this.about = { file: state.file, titles: state.titles };
		this.#state = { sending: null, queued: [], ...state };
	}

	static #prefix = ({ api, user }) => `touchpoint ${user} ${api}`;

	/** What a closed tab left unsent, as [id, state]. */
	static leftBehind(settings) {
		const prefix = Autosave.#prefix(settings);
		const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
		return keys.map((key) => [key.slice(prefix.length), JSON.parse(localStorage.getItem(key))]);
	}

	get unsent() {
		return [...(this.#state.sending?.edits ?? []), ...this.#state.queued];
	}

	add(edits) {
		this.#state.queued = this.#state.queued.concat(edits);
		this.#store();
		setTimeout(() => this.closed || this.flush(), SEND_AFTER);
	}

	/** Saves the active time, which also renews the claim. With nobody at work, it lets it lapse. */
	beat({ always = false } = {}) {
		if (this.#busy || this.closed) return;
		const turn = this.#turn();
		if (!turn.seconds && !always) return;
		this.#state.sending = { ...turn, edits: [] };
		this.flush();
	}

	/** Resolves once nothing is left to send. */
	flush() {
		if (!this.#busy) this.#running = this.#send();
		return this.#running;
	}

	/** Calls one of the draft's routes, such as "submit", after every edit has been saved. */
	async act(route, data) {
		await this.flush();
		if (this.refused) throw Object.assign(new Error("An edit was refused."), { told: true });
		const turn = this.#turn();
		this.closed = true;
		try {
			return await this.#post(route, { ...turn, ...data });
		} catch (error) {
			this.closed = false;
			this.#uncounted += turn.seconds;
			throw error;
		}
	}

	/** Hands over what was never saved, and forgets it. */
	abandon() {
		const { unsent } = this;
		Object.assign(this.#state, { sending: null, queued: [] });
		this.#store();
		return unsent;
	}

	// A repeat that overtakes its original looks stale. Asked once more, it is known for a repeat.
	#post(route, data, options) {
		const send = () => postWithRetry(`${this.url}${route}/`, data, options);
		return send().catch((error) => (error.body?.cause === "stale" ? send() : Promise.reject(error)));
	}

	#turn() {
		const seconds = this.#elapsed() + this.#uncounted;
		this.#uncounted = 0;
		return { version: this.#state.version, request: newId(), seconds };
	}

	async #send() {
		const state = this.#state;
		this.#busy = true;
		while (state.sending || state.queued.length) {
			state.sending ??= { ...this.#turn(), edits: state.queued.splice(0, EDITS_AT_ONCE) };
			this.#store();
			let answer;
			try {
				answer = await this.#post("edits", { ...state.sending, brief: true }, { mustArrive: true });
			} catch (error) {
				return this.#refuse(error);
			}
			Object.assign(state, { version: answer.version, sending: null });
			this.#store();
			// The type was edited meanwhile, so the form on screen no longer fits the draft.
			if (answer.shape !== state.shape) return this.#refuse({ status: 409 });
			this.onSaved?.(answer, state.queued);
		}
		this.#busy = false;
	}

	#refuse(error) {
		this.closed = this.refused = true;
		return this.onRefused(error, this);
	}

	#store() {
		try {
			if (this.#state.sending || this.#state.queued.length) localStorage.setItem(this.key, JSON.stringify(this.#state));
			else localStorage.removeItem(this.key);
		} catch {
			// The storage is full. The edits are still sent for as long as the tab is open.
		}
	}
}
