// The review screen. With `blind` it is an empty form for an audit.
import { TYPE } from "./attention.js";
import { Desk } from "./desk.js";
import { byId } from "./dom.js";
import { TypeChooser } from "./form/types.js";
import { bind } from "./keys.js";
import { pageViewer } from "./page/tools.js";
import { Shift } from "./shift.js";
import { tableActions } from "./table/actions.js";

const WITHOUT_A_DOCUMENT = new Set(["help", "reopen", "bring-back"]);

const settings = JSON.parse(byId("settings").textContent);
const { viewer, commands: pageCommands } = pageViewer();
const desk = new Desk(viewer, settings.blind);
const shift = new Shift(desk, settings);
const { editor } = desk;
desk.types = new TypeChooser(desk, settings.types, shift.changeType);

const inEditor = () => Boolean(editor.place) && document.activeElement === editor.input;
const inForm = () => inEditor() || document.activeElement === desk.types.button;
const isTyping = () => inEditor() ? editor.isDirty || editor.input.selectionEnd - editor.input.selectionStart < editor.input.value.length : document.activeElement.matches("input");

function travel(direction, event) {
  if (event && !inEditor() && document.activeElement.matches("input")) return false;
  if (editor.isDirty) return editor.revert();
  const place = desk.draft[direction]();
  return place ? desk.follow(place) : desk.tell(`Nothing to ${direction}.`);
}

const commands = {
  ...pageCommands,
  ...tableActions(desk, settings.most_rows),
  accept: () => inEditor() && desk.accept(),
  "next-field": () => inForm() && desk.step(1),
  "previous-field": () => {
    if (document.activeElement === byId("approve")) desk.place = null;
    else if (!inForm()) return false;
    return desk.step(-1);
  },
  "next-suggestion": () => inEditor() && editor.step(1),
  "previous-suggestion": () => inEditor() && editor.isDirty && editor.step(-1),
  edit: () => inEditor() && editor.input.setSelectionRange(editor.input.value.length, editor.input.value.length),
  revert: () => {
    byId("more")?.removeAttribute("open");
    if (inEditor() && editor.isDirty) editor.revert();
    else if (inEditor() && !byId("proposal").hidden) desk.proposals.decline();
    desk.focus(desk.place ?? desk.draft.places()[0] ?? TYPE);
  },
  undo: (event) => travel("undo", event),
  redo: (event) => travel("redo", event),
  type: () => desk.focus(TYPE),
  help: (event) => (event?.key !== "?" || !isTyping()) && byId("keys").showModal(),
  approve: shift.approve,
  skip: shift.skip,
  "bring-back": shift.bringBackSkipped,
  ...(settings.blind ? {} : { reject: shift.reject, pass: shift.pass, split: shift.split, reopen: shift.reopen }),
};

bind(commands, (command) => !shift.busy && (desk.form || WITHOUT_A_DOCUMENT.has(command)));

byId("order")?.addEventListener("change", ({ target }) => {
  settings.queue.order = target.value;
  history.replaceState(null, "", `?${new URLSearchParams(settings.queue)}`);
  desk.tell("The new order starts with the next document.");
});
if (settings.document) history.replaceState(null, "", `?${new URLSearchParams(settings.queue)}`);
shift.start(settings.document);
