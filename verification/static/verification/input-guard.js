// Keeps keys and clicks that were meant for one document from landing in another.

const REPEAT_WITHIN = 500;
const TYPING_ENDS_AFTER = 1000;
const SAME_SPOT = 8;
const MODIFIERS = new Set(["Control", "Meta", "Alt", "Shift"]);

/** @type {any} */
let lastGesture = null;
let repeatsUntil = 0;
let typingUntil = 0;
let swallowsClick = false;

/** The key or click that ended a document does nothing if it comes again at once. */
export function ignoreRepeats() {
	repeatsUntil = performance.now() + REPEAT_WITHIN;
	// A button that went down on the last document may come up on this one.
	swallowsClick = true;
}

/** The screen changed unasked, so keys do nothing until the person has stopped typing. */
export function ignoreTyping() {
	typingUntil = performance.now() + TYPING_ENDS_AFTER;
}

/** Nothing in the element takes input while `isBusy()`. */
export function blockWhile(element, isBusy) {
	for (const name of ["keydown", "beforeinput", "pointerdown"]) {
		element.addEventListener(name, (event) => isBusy() && !/^F\d/.test(event.key) && swallow(event), true);
	}
}

function swallow(event) {
	event.preventDefault();
	event.stopImmediatePropagation();
}

function isRepeat(event) {
	const last = lastGesture;
	if (performance.now() >= repeatsUntil || event.type !== last?.type) return false;
	if (event.type === "keydown") return event.code === last.code && (event.altKey || ["Enter", " "].includes(event.key));
	return Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < SAME_SPOT;
}

function watch(event) {
	if (MODIFIERS.has(event.key)) return;
	const isTyping = event.type === "keydown" && !event.altKey && performance.now() < typingUntil;
	const repeated = isRepeat(event);
	lastGesture = event;
	if (event.type === "pointerdown") swallowsClick = repeated;
	if (isTyping) ignoreTyping();
	if (repeated) ignoreRepeats();
	else repeatsUntil = 0;
	if (isTyping || repeated) swallow(event);
}

addEventListener("keydown", watch, true);
addEventListener("pointerdown", watch, true);
addEventListener("click", (event) => swallowsClick && event.detail > 0 && swallow(event), true);
