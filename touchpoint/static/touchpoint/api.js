// Calls to the service's API, as the person who is signed in.

const CAUSES = { 401: "Your session has ended. Sign in again.", 413: "That is too large to send at once." };

export class ApiError extends Error {
	constructor(status, body) {
		super(CAUSES[status] ?? (describe(body) || `The service answered ${status}.`));
		this.status = status;
		this.body = body;
	}
}

function describe(body) {
	if (!body || typeof body === "string") return body;
	if (body.detail) return body.detail;
	return Object.entries(body)
		.map(([name, problem]) => (Array.isArray(body) ? describe(problem) : `${name}: ${describe(problem)}`))
		.join(" ");
}

// Signing in again in another tab changes the cookie, and leaves the page's own token stale.
export const csrfToken = () =>
	document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ??
	document.querySelector("meta[name=csrf-token]").getAttribute("content");

/** Resolves to the decoded answer, or null for none. A dropped connection rejects with a TypeError. */
export async function call(method, url, data, options = {}) {
	const response = await fetch(url, {
		method,
		headers: { "Content-Type": "application/json", Accept: "application/json", "X-CSRFToken": csrfToken() },
		body: data === undefined ? undefined : JSON.stringify(data),
		...options,
	});
	const isJson = response.headers.get("Content-Type")?.includes("json");
	const body = isJson ? await response.json() : null;
	if (!response.ok) throw new ApiError(response.status, body);
	return body;
}
