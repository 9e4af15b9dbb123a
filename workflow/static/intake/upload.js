// Sends a form and its dropped files to the API, showing progress.
import { ApiError, call, csrfToken } from "../touchpoint/api.js";
import { targetOf } from "../touchpoint/events.js";

const isLitter = (name) => /^(\.|~\$|thumbs\.db$|desktop\.ini$|__macosx$)/i.test(name);

/** A dropped folder's files, each named by its path. */
async function filesOf(entry) {
	if (entry.isFile) {
		const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
		return [new File([file], entry.fullPath.slice(1), { type: file.type })];
	}
	const reader = entry.createReader();
	const readSome = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
	const files = [];
	// A folder's entries come a hundred at a time.
	for (let entries = await readSome(); entries.length; entries = await readSome()) {
		for (const child of entries) if (!isLitter(child.name)) files.push(...(await filesOf(child)));
	}
	return files;
}

/** @type {() => HTMLInputElement} */
const goldInput = () => document.querySelector("input[name=gold]");

const isSheet = (file) => /\.(xlsx?|csv|tsv|jsonl?)$/i.test(file.name);

function watchDropZone(form, zone, files) {
	const [chosen, sheet] = ["chosen", "sheet"].map((name) => form.querySelector(`[data-${name}]`));
	const show = () => {
		// A spreadsheet may be an invoice, so it is never taken for gold unasked.
		sheet.hidden = !(goldInput() && files.some(isSheet));
		sheet.firstElementChild.textContent = sheet.hidden
			? ""
			: `${files.find(isSheet).name} is a sheet. Does it hold the true values?`;
		const kilobytes = files.reduce((sum, file) => sum + file.size, 0) / 1024;
		const size = kilobytes < 1024 ? `${Math.ceil(kilobytes)} KB` : `${(kilobytes / 1024).toFixed(1)} MB`;
		const names =
			files
				.slice(0, 3)
				.map((file) => file.name)
				.join(", ") + (files.length > 3 ? ", …" : "");
		chosen.hidden = !files.length;
		chosen.firstElementChild.textContent = `${files.length.toLocaleString()} ${files.length === 1 ? "file" : "files"}, ${size}: ${names}`;
	};
	zone.querySelector("input").addEventListener("change", ({ target }) => {
		files.push(...target.files);
		target.value = "";
		show();
	});
	chosen.querySelector("button").addEventListener("click", () => {
		files.length = 0;
		show();
	});
	sheet.querySelector("button").addEventListener("click", () => {
		const gold = new DataTransfer();
		gold.items.add(files.splice(files.findIndex(isSheet), 1)[0]);
		goldInput().files = gold.files;
		show();
		// On a batch's page gold has a form of its own, which waits until the other files are added.
		if (goldInput().form !== form && !files.length) goldInput().form.requestSubmit();
	});
	// The whole window takes the drop: missing the zone would make the browser open the file.
	const isForZone = (event) => !event.target.matches?.("input[type=file]:not([data-files])");
	addEventListener("dragover", (event) => {
		if (isForZone(event)) event.preventDefault();
		zone.classList.toggle("over", isForZone(event));
	});
	addEventListener("dragleave", () => zone.classList.remove("over"));
	addEventListener("drop", async (event) => {
		zone.classList.remove("over");
		if (!isForZone(event)) return;
		event.preventDefault();
		const dropped = [...event.dataTransfer.items]
			.filter((item) => item.kind === "file")
			.map((item) => {
				const entry = item.webkitGetAsEntry();
				return entry?.isDirectory ? filesOf(entry) : [item.getAsFile()];
			});
		files.push(...(await Promise.all(dropped)).flat());
		show();
	});
}

function offerBlankSheet(type, link) {
	const show = () => {
		link.hidden = !type.value;
		link.href = `/api/v1/document-types/${encodeURIComponent(type.value)}/blank.xlsx`;
	};
	type.addEventListener("change", show);
	show();
}

function send(url, body, key, onProgress) {
	return new Promise((resolve, reject) => {
		// fetch cannot report how much has been sent.
		const request = new XMLHttpRequest();
		request.open("POST", url);
		request.responseType = "json";
		request.setRequestHeader("X-CSRFToken", csrfToken());
		request.setRequestHeader("Idempotency-Key", key);
		request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
		request.onload = () =>
			request.status < 300 ? resolve(request.response) : reject(new ApiError(request.status, request.response));
		request.onerror = () => reject(new Error("The connection dropped. Send it again: nothing will be added twice."));
		request.send(body);
	});
}

function sendOnSubmit(form) {
	const files = [];
	const zone = form.querySelector(".drop-zone");
	const [error, progress, button] = ["error", "progress", "send"].map((name) => form.querySelector(`[data-${name}]`));
	const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
	if (zone) watchDropZone(form, zone, files);

	if (form.elements.document_type && form.elements.gold)
		offerBlankSheet(form.elements.document_type, form.querySelector("[data-blank-sheet]"));

	form.addEventListener("submit", async (event) => {
		event.preventDefault();
		const body = new FormData();
		for (const [name, value] of new FormData(form))
			if (value instanceof File ? value.name : value) body.append(name, value);
		for (const file of files) body.append("files", file);
		// The server keeps only the last part of a file's own name.
		if (files.some((file) => file.name.includes("/"))) for (const file of files) body.append("path", file.name);
		error.hidden = button.disabled = true;
		try {
			if (zone && !files.length) throw new Error("Choose the files to upload first.");
			progress.hidden = false;
			const batch = await send(form.dataset.upload, body, key, (share) => {
				progress.firstElementChild.value = share;
				progress.lastElementChild.textContent =
					share < 1 ? `Sending: ${Math.floor(share * 100)}%` : "Storing the files…";
			});
			const gold = goldInput();
			if (zone && gold?.form !== form && gold?.files.length) return gold.form.requestSubmit();
			location.assign(`/batches/${batch.id}/`);
		} catch (problem) {
			error.textContent = problem.message;
			error.hidden = button.disabled = false;
			progress.hidden = true;
		}
	});
}

for (const form of document.querySelectorAll("form[data-upload]")) sendOnSubmit(form);

document.addEventListener("click", async (event) => {
	const button = targetOf(event).closest("button[data-dismiss]");
	if (!button) return;
	button.disabled = true;
	const problems = button.dataset.dismiss.split(" ");
	await call("POST", button.closest("[data-dismiss-at]").dataset.dismissAt, { problems }).catch((error) =>
		alert(error.message),
	);
	location.reload();
});
