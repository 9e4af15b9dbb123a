// The form that defines a document type.
import { call } from "../touchpoint/api.js";

const byId = (id) => document.getElementById(id);
const form = byId("type-form");
const schema = JSON.parse(byId("schema").textContent);

const toName = (label) => label.trim().toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^[\d_]+|_+$/g, "");
const toLabel = (name) => name.replace(/[_-]/g, " ").replace(/^./, (first) => first.toUpperCase());
// An entry that holds a comma is written in quotes.
const joinList = (list = []) => list.map((entry) => (/[,"]/.test(entry) ? `"${entry.replaceAll('"', '""')}"` : entry)).join(", ");
const splitList = (text) =>
  [...text.matchAll(/\s*(?:"((?:[^"]|"")*)"|([^,\n]+))/g)].map(([, quoted, plain]) => (quoted?.replaceAll('""', '"') ?? plain).trim()).filter(Boolean);

function bindName(label, name, definition) {
  name.value = definition.name ?? "";
  label.value = definition.label || toLabel(name.value);
  let follows = !name.value;
  label.addEventListener("input", () => follows && (name.value = toName(label.value)));
  name.addEventListener("input", () => (follows = !name.value));
}

// A table's columns come after its own controls, so the first match is always the item's own.
const control = (item, key) => item.querySelector(`[data-key=${key}]`);
const part = (item, name) => item.querySelector(`:scope > [data-part=${name}]`);

function addField(list, field = { type: "text" }) {
  const item = byId("field-template").content.firstElementChild.cloneNode(true);
  const columns = part(item, "columns").firstElementChild;
  const kind = control(item, "type");
  if (list !== byId("fields")) kind.querySelector("[value=table]").remove();
  bindName(control(item, "label"), control(item, "name"), field);
  kind.value = field.type;
  control(item, "hints").value = joinList(field.hints);
  control(item, "choices").value = joinList(field.choices);
  control(item, "required").checked = Boolean(field.required);
  control(item, "weight").value = field.weight ?? 1;
  control(item, "compare").value = field.compare ?? "value";

  const showParts = () => {
    part(item, "choices").hidden = kind.value !== "choice";
    part(item, "columns").hidden = kind.value !== "table";
    for (const input of columns.querySelectorAll("input")) input.disabled = kind.value !== "table";
    if (kind.value === "table" && !columns.children.length) addField(columns);
  };
  const actions = {
    more: (button) => (button.ariaExpanded = !(part(item, "more").hidden = !part(item, "more").hidden)),
    up: (button) => (item.previousElementSibling?.before(item), button.focus()),
    down: (button) => (item.nextElementSibling?.after(item), button.focus()),
    remove: () => item.remove(),
    column: () => control(addField(columns), "label").focus(),
  };
  for (const button of item.querySelectorAll("[data-do]")) button.addEventListener("click", () => actions[button.dataset.do](button));
  kind.addEventListener("change", showParts);
  for (const column of field.columns ?? []) addField(columns, column);
  showParts();
  list.append(item);
  return item;
}

function named(label, name) {
  const [title, identifier] = [label.value.trim(), name.value.trim()];
  return { name: identifier, label: title === toLabel(identifier) ? "" : title };
}

function readFields(list) {
  return [...list.children].map((item) => {
    const type = control(item, "type").value;
    return {
      ...named(control(item, "label"), control(item, "name")),
      type,
      required: control(item, "required").checked,
      weight: Number(control(item, "weight").value || 1),
      compare: control(item, "compare").value,
      hints: splitList(control(item, "hints").value),
      choices: type === "choice" ? splitList(control(item, "choices").value) : [],
      columns: type === "table" ? readFields(part(item, "columns").firstElementChild) : [],
    };
  });
}

bindName(byId("type-label"), byId("type-name"), schema);
byId("type-locale").value = schema.locale;
byId("type-rules").value = (schema.rules ?? []).join("\n");
byId("type-hints").value = joinList(schema.hints);
for (const field of schema.fields ?? []) addField(byId("fields"), field);
byId("add-field").addEventListener("click", () => control(addField(byId("fields")), "label").focus());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await call(form.dataset.method, form.dataset.url, {
      ...named(byId("type-label"), byId("type-name")),
      locale: byId("type-locale").value,
      hints: splitList(byId("type-hints").value),
      fields: readFields(byId("fields")),
      rules: byId("type-rules").value.split("\n").map((rule) => rule.trim()).filter(Boolean),
    });
    location.assign(form.dataset.done);
  } catch (error) {
    byId("type-error").textContent = error.message;
    byId("type-error").hidden = false;
  }
});
