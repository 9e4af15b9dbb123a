// The server alone parses values, so what the screen shows cannot differ from what is saved.
import { call } from "../../touchpoint/api.js";

const GIVE_UP_AFTER = 2000;

/** Resolves to null if the service cannot be reached. */
export function understand(form, place, asked) {
	const url = `/api/v1/document-types/${encodeURIComponent(form.type)}/understand/`;
	return call("POST", url, { field: place.field, ...asked }, { signal: AbortSignal.timeout(GIVE_UP_AFTER) }).catch(
		() => null,
	);
}
