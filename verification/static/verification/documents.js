// The list of documents: selecting many, to act on them at once.
import { byId, counted, setText } from "./dom.js";

const form = byId("selection");

form?.addEventListener("change", ({ target }) => {
	const [all, boxes] = [form.querySelector("[data-select-all]"), [...form.querySelectorAll("[name=document]")]];
	if (target === all) for (const box of boxes) box.checked = all.checked;
	const count = boxes.filter((box) => box.checked).length;
	all.checked = count === boxes.length;
	all.indeterminate = count > 0 && count < boxes.length;
	const [move] = form.elements.move.selectedOptions;
	form.elements.reason.required = "needsReason" in move.dataset;
	form.dataset.confirm = `${move.text}: ${counted(count, "document")}?`;
	setText(form.querySelector("[data-selected-count]"), `${count} selected`);
});
