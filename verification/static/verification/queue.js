// Working through the queue: claiming, finishing in one way or another, and opening the next.
import { call } from "../touchpoint/api.js";
import { noteActivity } from "./active-time.js";
import { postWithRetry } from "./retry.js";
import { askSplit, askText } from "./dialogs.js";
import { byId, counted, debounced, make, pause, setText } from "./dom.js";
import { reasonItem } from "./form/editor.js";
import { Autosave } from "./autosave.js";
import { Pages } from "./page/pages.js";

const BEAT_EVERY = 20_000;
const LOOK_FOR_WORK_EVERY = 2500;
const MOST_PAGES_AHEAD = 4;
const MOST_FAULTS_LISTED = 6;
const PART_TRIES = 20;
// The server lets a new IBAN pass, but a person must not approve one out of habit.
const TAKE_A_REASON = ["rule", "required", "changed_iban"];

export class ReviewQueue {
  busy = false;
  #lastApproved = null;

  constructor(workspace, settings) {
    Object.assign(this, { workspace, settings });
    setInterval(() => workspace.form && workspace.autosave.beat(), BEAT_EVERY);
    setInterval(() => workspace.form || this.busy || document.hidden || this.#lookForWork(), LOOK_FOR_WORK_EVERY);
    document.addEventListener("visibilitychange", () => document.hidden && workspace.form && workspace.autosave.beat());
    addEventListener("pagehide", () => {
      if (!workspace.form) return;
      workspace.editor.commit();
      workspace.autosave.flush();
    });
    // Keys pressed between two documents would land in the one that is leaving.
    for (const name of ["keydown", "beforeinput", "pointerdown"]) {
      byId("workspace").addEventListener(name, (event) => this.busy && !/^F\d/.test(event.key) && (event.preventDefault(), event.stopPropagation()), true);
    }
  }

  start = (id) => this.#alone(async () => {
    for (const [left, state] of Autosave.leftBehind(this.settings)) {
      await new Autosave(this.settings, left, state, { onRefused: this.#recover }).flush();
    }
    if (this.workspace.form) return;
    const asked = id && (await this.#post(`${id}/claim/`).catch((error) => this.workspace.tell(error.message, "error")));
    await (asked ? this.#open(asked) : this.#next());
  });

  next = () => this.#alone(() => this.#next());

  approve = () => this.#alone(async () => {
    const { workspace } = this;
    const { autosave } = workspace;
    await workspace.picking;
    workspace.editor.commit();
    await autosave.flush();
    if (autosave.refused) return;
    const { concerns } = workspace.checks;
    const invalid = concerns.find(({ kind }) => kind === "invalid");
    if (invalid) return workspace.focus(invalid.places[0]), workspace.tell(`${invalid.message} Correct or empty it.`, "error");
    const faults = concerns.filter(({ kind }) => TAKE_A_REASON.includes(kind));
    const points = faults.slice(0, MOST_FAULTS_LISTED).map((fault) => reasonItem({ ...fault, grave: true }));
    const examples = ["The document says so", "Not on the document", "Confirmed with the sender"];
    const action = this.settings.blind ? "Submit" : "Approve";
    const question = { title: `${action} anyway?`, label: "Reason", action, points, examples };
    const reason = faults.length ? await askText(question) : "";
    if (autosave.refused) return;
    if (reason === null) return workspace.focus(faults[0].places[0] ?? workspace.place);
    const { id, file } = workspace.form;
    const answer = await autosave.act("submit", { reason, next: this.settings.queue });
    this.#lastApproved = id;
    await (answer?.next ? this.#open(answer.next) : this.#next());
    const reopen = make("button", { type: "button", class: "small quiet", "data-command": "reopen" }, "Reopen");
    workspace.tell(`${this.settings.blind ? "Submitted" : "Approved"} ${file}`, "success", ...(this.settings.blind ? [] : [reopen]));
  });

  skip = () => this.#leave("skip", "Skipped", async () => ({}));

  reject = () => this.#leave("reject", "Rejected", async () => {
    const reason = await askText({ title: "Reject this document", label: "Reason", action: "Reject", examples: ["Duplicate", "Unreadable", "Not ours", "Incomplete"] });
    return reason && { reason };
  });

  pass = () => this.#leave("pass", "Passed on", async () => {
    const comment = await askText({ title: "Pass to a manager", label: "Comment", action: "Pass on" });
    return comment && { comment };
  });

  split = () => this.#alone(async () => {
    const { workspace } = this;
    if (workspace.pages.count < 2) return workspace.tell("A document of one page cannot be split.");
    const { autosave } = workspace;
    const pages = await askSplit(workspace.pages);
    if (!pages) return;
    const { parts } = await autosave.act("split", { pages });
    workspace.tell(`Split into ${counted(parts.length, "document")}`, "success");
    // The parts are being extracted, which takes a moment. The first is what the person expects next.
    let first = null;
    for (let tries = 0; !first && tries < PART_TRIES; tries++) first = await this.#post(`${parts[0]}/claim/`).catch(() => pause(150));
    await (first ? this.#open(first) : this.#next());
  });

  reopen = () => this.#alone(async () => {
    const { workspace } = this;
    if (!this.#lastApproved) return workspace.tell("You have approved nothing since this page was opened.");
    workspace.editor.commit();
    const form = await this.#post(`${this.#lastApproved}/reopen/`).catch((error) => workspace.tell(error.message, "error"));
    this.#lastApproved = null;
    if (!form) return;
    if (workspace.form) await workspace.autosave.act("release").catch(() => {});
    workspace.tell(`Reopened ${form.file}`);
    this.#open(form);
  });

  changeType = (type) => {
    const { workspace } = this;
    if (type.name === workspace.form.type) return workspace.accept();
    return this.#alone(async () => {
      const form = await workspace.autosave.act("type", { type: type.name });
      if (form) return this.#open(form);
      workspace.tell(`${workspace.form.file} went to those who review the type ${type.title}.`);
      await this.#next();
    });
  };

  bringBackSkipped = () => this.#alone(async () => {
    await call("DELETE", `${this.settings.api}skips/`);
    await this.#next();
  });

  #post = (route, data) => postWithRetry(this.settings.api + route, data);

  /**
   * One such step at a time. Whatever goes wrong, the person is told and is not left stranded.
   * A refused save can open another document at any moment, so a step keeps the autosave that it began with.
   */
  async #alone(step) {
    if (this.busy) return;
    this.busy = true;
    document.body.classList.add("busy");
    try {
      await step();
    } catch (error) {
      const isGone = error.status === 409 || error.status === 404;
      if (error.told) return;
      if (this.workspace.form && (isGone || error.body?.concerns)) await this.#recover(error, this.workspace.autosave);
      else if (!this.workspace.form || this.workspace.autosave.closed) this.#showEmpty();
      if (!isGone) this.workspace.tell(error.message, "error");
    } finally {
      this.busy = false;
      document.body.classList.remove("busy");
    }
  }

  #leave(route, done, ask) {
    return this.#alone(async () => {
      const { autosave } = this.workspace;
      this.workspace.editor.commit();
      const data = await ask();
      if (!data) return;
      await autosave.act(route, data);
      this.workspace.tell(`${done} ${this.workspace.form.file}`);
      await this.#next();
    });
  }

  async #next() {
    const form = await this.#post("next/", this.settings.queue);
    if (form) return this.#open(form);
    this.#showEmpty();
    this.#lookAhead();
  }

  #showEmpty() {
    this.workspace.close();
    document.body.dataset.showing = "nothing";
  }

  #open(form) {
    const { workspace } = this;
    noteActivity();
    const autosave = new Autosave(this.settings, form.id, { version: form.version, shape: form.shape }, {
      onSaved: (state, unsent) => workspace.autosave === autosave && workspace.form && workspace.receive(state, unsent),
      onRefused: this.#recover,
    });
    document.body.dataset.showing = "document";
    workspace.open(form, autosave);
    document.body.dataset.document = form.document;
    this.#lookAheadSoon();
  }

  /** After a refusal: reload the document if it is still to be had, and save what still applies. */
  #recover = async (error, autosave) => {
    const { workspace } = this;
    const form = await this.#post(`${autosave.id}/claim/`).catch(() => null);
    workspace.editor.commit();
    const unsent = autosave.abandon();
    const { draft: left } = workspace;
    let lost = unsent.filter((edit) => !edit.operation);
    if (form) {
      this.#open(form);
      if (error.status === 409) lost = workspace.draft.recover(unsent);
    } else await this.#next();
    const cause = error.status === 400 ? error.message
      : form ? "This document or its type was changed elsewhere, and has been reloaded."
      : "That document was finished, deleted or taken over by someone else.";
    const listed = lost.slice(0, 3).map((edit) => `${left?.definition(edit)?.title ?? edit.field} “${edit.value ?? ""}”`).join(", ");
    if (lost.length) workspace.tell(`${cause} ${counted(lost.length, "edit")} could not be saved: ${listed}.`, "lost");
    else workspace.tell(cause, "error");
  };

  async #lookForWork() {
    if ((await this.#lookAhead()) && !this.workspace.form && !document.querySelector("dialog[open]")) this.next();
  }

  #lookAheadSoon = debounced(() => this.#lookAhead(), 120);

  /** Counts the queue, and fetches the pages that will be wanted next. That claims nothing. */
  async #lookAhead() {
    const { workspace, settings } = this;
    const form = workspace.form;
    const state = await call("GET", `${settings.api}queue/?${new URLSearchParams(settings.queue)}`).catch(() => null);
    if (!state || form !== workspace.form) return;
    setText(byId("waiting"), `${state.waiting.toLocaleString("en")} waiting`);
    byId("skipped").hidden = !state.skipped;
    setText(byId("skipped"), `Bring back ${counted(state.skipped, "skipped document")}`);
    if (!form) return state.waiting;
    const marked = new Set(workspace.draft.places().map((place) => workspace.draft.value(place)?.page).filter(workspace.pages.has));
    const own = [...marked].slice(0, MOST_PAGES_AHEAD).map((number) => [workspace.pages, number]);
    const [first, ...later] = state.upcoming.map((upcoming) => [new Pages(upcoming), 1]);
    for (const [pages, number] of [first, ...own, ...later].filter(Boolean)) {
      if (form === workspace.form) await pages.prefetch(number);
    }
  }
}
