// Behaviour that any page can ask for with an attribute.
import { call } from "./api.js";

// form[data-confirm], or its button: asks first, before any script that would send the form itself.
function askFirst(event) {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (!question || confirm(question)) return;
  event.preventDefault();
  event.stopPropagation();
}
document.addEventListener("submit", askFirst, { capture: true });

// On a narrow screen the menus scroll sideways, and the present page must not be out of sight.
for (const link of document.querySelectorAll(":is(.top nav, .tabs) [aria-current]")) {
  link.parentElement.scrollLeft = link.offsetLeft - (link.parentElement.clientWidth - link.offsetWidth) / 2;
}

// form[data-autosubmit]: filters apply as they change.
document.addEventListener("change", (event) => event.target.closest("form[data-autosubmit]")?.requestSubmit());

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
  // button[data-post]: call that API address, then show data-then, or this page afresh.
  const button = event.target.closest("button[data-post]");
  if (!button || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  button.disabled = true;
  const done = await call("POST", button.dataset.post).then(() => true, (error) => alert(error.message));
  if (done && button.dataset.then) location.assign(button.dataset.then);
  else location.reload();
});

// [data-live], with an id: replaced by its newer self for as long as that has the attribute.
async function refreshLiveParts() {
  const parts = document.querySelectorAll("[data-live]");
  if (!parts.length) return;
  if (!document.hidden) {
    const html = await fetch(location.href).then((response) => response.text(), () => "");
    const newer = new DOMParser().parseFromString(html, "text/html");
    for (const part of parts) {
      const replacement = newer.getElementById(part.id);
      if (replacement && !replacement.isEqualNode(part)) part.replaceWith(replacement);
    }
  }
  setTimeout(refreshLiveParts, 1000);
}
setTimeout(refreshLiveParts, 500);
