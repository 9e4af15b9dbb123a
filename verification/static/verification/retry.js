// Requests that must get through: they are repeated until the service gives an answer of its own.
import { call } from "../touchpoint/api.js";
import { byId, pause } from "./dom.js";

const LONGEST_WAIT = 4000;
const GIVE_UP_AFTER = 30_000;
// Browsers refuse to keep more than 64 KB of requests alive once a tab has closed.
const KEEPALIVE_LETTERS = 15_000;
const SERVER_ERROR_TRIES = 3;

export function showTrouble(kind) {
	byId("offline").hidden = kind !== "offline";
	byId("signed-out").hidden = kind !== "signed-out";
}

/** What is `mustArrive` goes on past a closing tab, and is repeated through internal errors too. */
export async function postWithRetry(url, data = {}, { mustArrive = false } = {}) {
	const keepalive = mustArrive && JSON.stringify(data).length < KEEPALIVE_LETTERS;
	for (let tries = 1; ; tries++) {
		try {
			const answer = await call("POST", url, data, { keepalive, signal: AbortSignal.timeout(GIVE_UP_AFTER) });
			showTrouble(null);
			return answer;
		} catch (error) {
			const signedOut = error.status === 401 || error.status === 403;
			const failing = error.status === 500 && (mustArrive || tries < SERVER_ERROR_TRIES);
			const passing = !error.status || error.status === 429 || error.status > 500 || failing;
			showTrouble(signedOut ? "signed-out" : passing ? "offline" : null);
			if (!signedOut && !passing) throw error;
			await pause(Math.min(LONGEST_WAIT, 125 * 2 ** tries));
		}
	}
}
