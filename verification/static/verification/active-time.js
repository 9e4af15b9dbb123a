// Active time: it stops while the tab is hidden, and after a minute without input.

const IDLE_AFTER = 60_000;

let counted = 0;
let countedUpTo = performance.now();
let lastInput = countedUpTo;
let visible = !document.hidden;

/** Active seconds since the page was loaded. */
function activeSeconds() {
	const now = performance.now();
	if (visible) counted += Math.max(0, Math.min(now, lastInput + IDLE_AFTER) - countedUpTo);
	countedUpTo = now;
	return counted / 1000;
}

export function noteActivity() {
	activeSeconds();
	lastInput = countedUpTo;
}

/** Each call of the returned function gives the active seconds since the one before. */
export function stopwatch() {
	let last = activeSeconds();
	return () => {
		const [before, now] = [last, activeSeconds()];
		last = now;
		return Math.round((now - before) * 1000) / 1000;
	};
}

for (const name of ["keydown", "pointerdown", "pointermove", "wheel", "input"]) {
	addEventListener(name, noteActivity, { capture: true, passive: true });
}
document.addEventListener("visibilitychange", () => {
	noteActivity();
	visible = !document.hidden;
});
