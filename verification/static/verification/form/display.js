// Canonical values as people read and type them.

const DECIMAL = /^-?\d+(\.\d+)?$/;
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });
const marks = new Map();
const TICKS = { true: "Yes", false: "No" };

export const isNumeric = (field) => field.type === "amount" || field.type === "number";
export const isParsed = (field) => isNumeric(field) || field.type === "date";

function decimalMark(locale) {
	if (!marks.has(locale))
		marks.set(locale, (1.5).toLocaleString(locale.split("_").slice(0, 2).join("-")).includes(",") ? "," : ".");
	return marks.get(locale);
}

/** For an input. What is typed is read by the type's locale, so it is shown in that too. */
export function editable(field, value, locale) {
	if (!value) return "";
	if (field.type === "flag" && Object.hasOwn(TICKS, value.value)) return TICKS[value.value];
	return isNumeric(field) && !value.typed && DECIMAL.test(value.value)
		? value.value.replace(".", decimalMark(locale))
		: value.value;
}

/** So that it cannot be misread: the month in words, and spaces between thousands. */
export function spelledOut(field, canonical, locale) {
	if (field.type === "date") {
		const day = new Date(`${canonical}T00:00Z`);
		return Number.isNaN(day.getTime()) ? null : DAY.format(day);
	}
	if (!DECIMAL.test(canonical)) return null;
	const [whole, fraction] = canonical.split(".");
	return whole.replace(/\B(?=(\d{3})+$)/g, "\u202f") + (fraction ? decimalMark(locale) + fraction : "");
}
