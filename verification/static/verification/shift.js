// Working through the queue: claiming, finishing in one way or another, and opening the next.
import { call } from "../touchpoint/api.js";
import { noteActivity } from "./clock.js";
import { insist } from "./connection.js";
import { askSplit, askText } from "./dialogs.js";
import { byId, counted, debounced, make, pause, setText } from "./dom.js";
import { reasonItem } from "./form/editor.js";
import { Outbox } from "./outbox.js";
import { Pages } from "./page/pages.js";

const BEAT_EVERY = 20_000;
const LOOK_FOR_WORK_EVERY = 2500;
const MOST_PAGES_AHEAD = 4;
const MOST_FAULTS_LISTED = 6;
const PART_TRIES = 20;
// The server lets a new IBAN pass, but a person must not approve one out of habit.
const TAKE_A_REASON = ["rule", "required", "changed_iban"];

export class Shift {
  busy = false;
  #lastApproved = null;

  constructor(desk, settings) {
    Object.assign(this, { desk, settings });
    setInterval(() => desk.form && desk.outbox.beat(), BEAT_EVERY);
    setInterval(() => desk.form || this.busy || document.hidden || this.#lookForWork(), LOOK_FOR_WORK_EVERY);
    document.addEventListener("visibilitychange", () => document.hidden && desk.form && desk.outbox.beat());
    addEventListener("pagehide", () => {
      if (!desk.form) return;
      desk.editor.commit();
      desk.outbox.flush();
    });
    // Keys pressed between two documents would land in the one that is leaving.
    for (const name of ["keydown", "beforeinput", "pointerdown"]) {
      byId("desk").addEventListener(name, (event) => this.busy && !/^F\d/.test(event.key) && (event.preventDefault(), event.stopPropagation()), true);
    }
  }

  start = (id) => this.#alone(async () => {
    for (const [left, state] of Outbox.leftBehind(this.settings)) {
      await new Outbox(this.settings, left, state, { onRefused: this.#recover }).flush();
    }
    if (this.desk.form) return;
    const asked = id && (await this.#post(`${id}/claim/`).catch((error) => this.desk.tell(error.message, "error")));
    await (asked ? this.#open(asked) : this.#next());
  });

  next = () => this.#alone(() => this.#next());

  approve = () => this.#alone(async () => {
    const { desk } = this;
    const { outbox } = desk;
    await desk.picking;
    desk.editor.commit();
    await outbox.flush();
    if (outbox.refused) return;
    const { concerns } = desk.attention;
    const invalid = concerns.find(({ kind }) => kind === "invalid");
    if (invalid) return desk.focus(invalid.places[0]), desk.tell(`${invalid.message} Correct or empty it.`, "error");
    const faults = concerns.filter(({ kind }) => TAKE_A_REASON.includes(kind));
    const points = faults.slice(0, MOST_FAULTS_LISTED).map((fault) => reasonItem({ ...fault, grave: true }));
    const examples = ["The document says so", "Not on the document", "Confirmed with the sender"];
    const action = this.settings.blind ? "Submit" : "Approve";
    const question = { title: `${action} anyway?`, label: "Reason", action, points, examples };
    const reason = faults.length ? await askText(question) : "";
    if (outbox.refused) return;
    if (reason === null) return desk.focus(faults[0].places[0] ?? desk.place);
    const { id, file } = desk.form;
    const answer = await outbox.act("submit", { reason, next: this.settings.queue });
    this.#lastApproved = id;
    await (answer?.next ? this.#open(answer.next) : this.#next());
    const reopen = make("button", { type: "button", class: "small quiet", "data-command": "reopen" }, "Reopen");
    desk.tell(`${this.settings.blind ? "Submitted" : "Approved"} ${file}`, "success", ...(this.settings.blind ? [] : [reopen]));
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
    const { desk } = this;
    if (desk.pages.count < 2) return desk.tell("A document of one page cannot be split.");
    const { outbox } = desk;
    const pages = await askSplit(desk.pages);
    if (!pages) return;
    const { parts } = await outbox.act("split", { pages });
    desk.tell(`Split into ${counted(parts.length, "document")}`, "success");
    // The parts are being extracted, which takes a moment. The first is what the person expects next.
    let first = null;
    for (let tries = 0; !first && tries < PART_TRIES; tries++) first = await this.#post(`${parts[0]}/claim/`).catch(() => pause(150));
    await (first ? this.#open(first) : this.#next());
  });

  reopen = () => this.#alone(async () => {
    const { desk } = this;
    if (!this.#lastApproved) return desk.tell("You have approved nothing since this page was opened.");
    desk.editor.commit();
    const form = await this.#post(`${this.#lastApproved}/reopen/`).catch((error) => desk.tell(error.message, "error"));
    this.#lastApproved = null;
    if (!form) return;
    if (desk.form) await desk.outbox.act("release").catch(() => {});
    desk.tell(`Reopened ${form.file}`);
    this.#open(form);
  });

  changeType = (type) => {
    const { desk } = this;
    if (type.name === desk.form.type) return desk.accept();
    return this.#alone(async () => {
      const form = await desk.outbox.act("type", { type: type.name });
      if (form) return this.#open(form);
      desk.tell(`${desk.form.file} went to those who review the type ${type.title}.`);
      await this.#next();
    });
  };

  bringBackSkipped = () => this.#alone(async () => {
    await call("DELETE", `${this.settings.api}skips/`);
    await this.#next();
  });

  #post = (route, data) => insist(this.settings.api + route, data);

  /**
   * One such step at a time. Whatever goes wrong, the person is told and is not left stranded.
   * A refused save can open another document at any moment, so a step keeps the outbox that it began with.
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
      if (this.desk.form && (isGone || error.body?.concerns)) await this.#recover(error, this.desk.outbox);
      else if (!this.desk.form || this.desk.outbox.closed) this.#showEmpty();
      if (!isGone) this.desk.tell(error.message, "error");
    } finally {
      this.busy = false;
      document.body.classList.remove("busy");
    }
  }

  #leave(route, done, ask) {
    return this.#alone(async () => {
      const { outbox } = this.desk;
      this.desk.editor.commit();
      const data = await ask();
      if (!data) return;
      await outbox.act(route, data);
      this.desk.tell(`${done} ${this.desk.form.file}`);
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
    this.desk.close();
    document.body.dataset.showing = "nothing";
  }

  #open(form) {
    const { desk } = this;
    noteActivity();
    const outbox = new Outbox(this.settings, form.id, { version: form.version, shape: form.shape }, {
      onSaved: (state, unsent) => desk.outbox === outbox && desk.form && desk.receive(state, unsent),
      onRefused: this.#recover,
    });
    document.body.dataset.showing = "document";
    desk.open(form, outbox);
    document.body.dataset.document = form.document;
    this.#lookAheadSoon();
  }

  /** After a refusal: reload the document if it is still to be had, and save what still applies. */
  #recover = async (error, outbox) => {
    const { desk } = this;
    const form = await this.#post(`${outbox.id}/claim/`).catch(() => null);
    desk.editor.commit();
    const unsent = outbox.abandon();
    const { draft: left } = desk;
    let lost = unsent.filter((edit) => !edit.operation);
    if (form) {
      this.#open(form);
      if (error.status === 409) lost = desk.draft.recover(unsent);
    } else await this.#next();
    const cause = error.status === 400 ? error.message
      : form ? "This document or its type was changed elsewhere, and has been reloaded."
      : "That document was finished, deleted or taken over by someone else.";
    const listed = lost.slice(0, 3).map((edit) => `${left?.definition(edit)?.title ?? edit.field} “${edit.value ?? ""}”`).join(", ");
    if (lost.length) desk.tell(`${cause} ${counted(lost.length, "edit")} could not be saved: ${listed}.`, "lost");
    else desk.tell(cause, "error");
  };

  async #lookForWork() {
    if ((await this.#lookAhead()) && !this.desk.form && !document.querySelector("dialog[open]")) this.next();
  }

  #lookAheadSoon = debounced(() => this.#lookAhead(), 120);

  /** Counts the queue, and fetches the pages that will be wanted next. That claims nothing. */
  async #lookAhead() {
    const { desk, settings } = this;
    const form = desk.form;
    const state = await call("GET", `${settings.api}queue/?${new URLSearchParams(settings.queue)}`).catch(() => null);
    if (!state || form !== desk.form) return;
    setText(byId("waiting"), `${state.waiting.toLocaleString("en")} waiting`);
    byId("skipped").hidden = !state.skipped;
    setText(byId("skipped"), `Bring back ${counted(state.skipped, "skipped document")}`);
    if (!form) return state.waiting;
    const marked = new Set(desk.draft.places().map((place) => desk.draft.value(place)?.page).filter(desk.pages.has));
    const own = [...marked].slice(0, MOST_PAGES_AHEAD).map((number) => [desk.pages, number]);
    const [first, ...later] = state.upcoming.map((upcoming) => [new Pages(upcoming), 1]);
    for (const [pages, number] of [first, ...own, ...later].filter(Boolean)) {
      if (form === desk.form) await pages.prefetch(number);
    }
  }
}
