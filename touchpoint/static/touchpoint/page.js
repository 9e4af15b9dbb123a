// Behaviour that any page can ask for with an attribute.
import { call } from "./api.js";
import { targetOf } from "./events.js";

// form[data-confirm], or its button: asks first, before any script that would send the form itself.
function askFirst(event) {
	const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
	if (!question || confirm(question)) return;
	event.preventDefault();
	event.stopPropagation();
}
document.addEventListener("submit", askFirst, { capture: true });

// The second half of a double click would make the change again, and its answer would hide the first's.
const REPEAT_MS = 5000;
const sentAt = new Map();
function sendOnce(event) {
	const form = event.target;
	if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
	if (event.timeStamp - sentAt.get(form) < REPEAT_MS) event.preventDefault();
	else sentAt.set(form, event.timeStamp);
}
// On the window, so that it comes after any script that sends a form itself.
addEventListener("submit", sendOnce);
addEventListener("pageshow", () => sentAt.clear());

// On a narrow screen the menus scroll sideways, and the present page must not be out of sight.
for (const link of document.querySelectorAll(":is(.top nav, .tabs) [aria-current]")) {
	const [own, menu] = [link.getBoundingClientRect(), link.parentElement.getBoundingClientRect()];
	link.parentElement.scrollLeft += own.left - menu.left - (menu.width - own.width) / 2;
}

// form[data-autosubmit]: filters apply as they change.
document.addEventListener("change", (event) => targetOf(event).closest("form[data-autosubmit]")?.requestSubmit());

document.addEventListener("click", async (event) => {
	for (const menu of document.querySelectorAll("details.menu[open]")) {
		if (!menu.contains(targetOf(event))) menu.removeAttribute("open");
	}
	// button[data-post]: call that API address, then show data-then, or this page afresh.
	const button = targetOf(event).closest("button[data-post]");
	if (!button || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
	button.disabled = true;
	// After an ended session, the reload leads to the sign-in page and from there back here.
	const done = await call("POST", button.dataset.post).then(
		() => true,
		(error) => void (error.status === 401 || alert(error.message)),
	);
	if (done && button.dataset.then) location.assign(button.dataset.then);
	else location.reload();
});

// [data-live], with an id: replaced by its newer self for as long as that has the attribute.
async function refreshLiveParts() {
	const parts = document.querySelectorAll("[data-live]");
	if (!parts.length) return;
	if (!document.hidden) {
		const response = await fetch(location.href).catch(() => null);
		if (response?.redirected) return location.reload();
		const html = (await response?.text().catch(() => "")) ?? "";
		const newer = new DOMParser().parseFromString(html, "text/html");
		for (const part of parts) {
			const replacement = newer.getElementById(part.id);
			if (replacement && !replacement.isEqualNode(part)) part.replaceWith(replacement);
		}
	}
	setTimeout(refreshLiveParts, 1000);
}
setTimeout(refreshLiveParts, 500);
