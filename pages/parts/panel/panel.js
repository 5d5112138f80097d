// Ties the dials to the card and to the server. The curves hold every answer, so nothing here knows the model.

class Panel {
  constructor(parent, data) {
    this.data = data;
    this.root = element("section", data.large ? "rd-panel rd-large" : "rd-panel", parent);
    this.root.lang = data.language;
    const pinned = element("div", "rd-pinned", this.root);
    this.card = new Card(pinned, data);
    const bar = element("div", "rd-bar", pinned);
    this.notice = element("p", "rd-notice", bar);
    this.notice.dataset.testid = "notice";
    this.undo = element("button", "rd-button", bar, data.words.undo);
    this.undo.onclick = () => this.post({ undo: true });
    this.reset = element("button", "rd-button", bar, data.words.reset);
    this.reset.onclick = () => this.jump([...this.data.base]);
    this.list = element("fieldset", "rd-dials", this.root);
    this.buildDials(this.list);
    this.release = () => {
      this.held = null;
    };
    for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, this.release);
  }

  // `this.dials` is in the order of the server's sweeps: the indicators, then the groups.
  buildDials(list) {
    const { sweeps, groups, indicators } = this.data;
    const places = sweeps.slice(0, sweeps.length - groups.length).map((sweep) => sweep.members[0]);
    this.dials = [];
    for (const [key, members] of Map.groupBy(places, (place) => indicators[place].group)) {
      const section = element("div", "rd-group", list);
      const group = groups.findIndex((found) => found.key === key);
      if (group >= 0) this.dials[places.length + group] = new GroupDial(this, section, groups[group].name);
      else if (key) element("div", "rd-group-name", section, indicators[members[0]].groupName);
      for (const place of members) this.dials[places.indexOf(place)] = new IndicatorDial(this, section, place);
    }
  }

  receive(data) {
    this.data = data;
    const settings = unpack(data.settings, Float64Array);
    const [scores, grades] = [unpack(data.scores, Float32Array), unpack(data.gradeOf, Uint8Array)];
    const [lows, highs] = [unpack(data.lows, Float32Array), unpack(data.highs, Float32Array)];
    this.answer = (at) => ({ score: scores[at], low: lows[at], high: highs[at], grade: grades[at] });
    let [first, firstSetting] = [2, 0]; // answers 0 and 1 are the present case and the base case
    data.sweeps.forEach(({ members, count }, place) => {
      const size = count * members.length;
      this.dials[place].take({ members, count, first, settings: settings.subarray(firstSetting, firstSetting + size), grades: grades.subarray(first, first + count) });
      [first, firstSetting] = [first + count, firstSetting + size];
    });
    if (data.seen === this.awaited) this.awaited = undefined;
    // An answer to an older move must not pull the dials back from a newer one.
    if (!this.values || !(this.awaited || this.unsent)) this.values = [...data.values];
    setText(this.notice, data.notice || data.words.hint);
    this.notice.title = data.notice;
    this.notice.classList.toggle("rd-warning", Boolean(data.notice));
    this.undo.disabled = !data.canUndo;
    this.list.disabled = data.disabled;
    this.show(this.dials);
  }

  slide(dial, position) {
    this.unsent = true;
    dial.valuesAt(position).forEach((value, at) => (this.values[dial.sweep.members[at]] = value));
    const held = this.held;
    this.held = dial; // also for the keyboard, so that a group's slider can cross positions that change nothing
    this.show(this.dials.filter((other) => other.sweep.members.some((member) => dial.sweep.members.includes(member))));
    this.held = held;
  }

  type(dial, value) {
    this.jump(this.values.with(dial.place, value));
  }

  jump(values) {
    this.values = values;
    this.show(this.dials);
    this.send();
  }

  show(dials) {
    for (const dial of dials) dial.show(this.values);
    const { values, base, sentence } = this.data;
    const differing = values.flatMap((value, place) => (value === this.values[place] ? [] : [place]));
    const atBase = base.every((value, place) => value === this.values[place]);
    const found = differing.length === 0 ? 0 : atBase ? 1 : this.lookUp(differing);
    if (found >= 0) this.card.show(this.answer(found), this.answer(1).score);
    this.card.setPending(found < 0);
    this.card.say(sentence, differing.length === 0);
    this.reset.disabled = atBase || this.data.disabled;
  }

  // A curve is exact only while nothing but its own dial differs from what the server scored.
  lookUp(differing) {
    for (const dial of this.dials) {
      const position = differing.every((place) => dial.sweep.members.includes(place)) ? dial.positionOf(this.values) : -1;
      if (position >= 0) return dial.sweep.first + position;
    }
    return -1;
  }

  send() {
    this.unsent = false;
    this.post({ values: Object.fromEntries(this.data.indicators.map(({ column }, place) => [column, this.values[place]])) });
  }

  // A move can be lost, with the connection or to a server that has restarted, so it is repeated until it is seen.
  post(move) {
    const ticket = (this.awaited = Math.random().toString(36).slice(2));
    const attempt = (patience) => {
      if (this.awaited !== ticket || !this.root.isConnected) return;
      this.trigger("move", { ...move, ticket });
      setTimeout(attempt, patience, Math.min(2 * patience, 20000));
    };
    attempt(2000);
  }

  remove() {
    for (const end of ["pointerup", "pointercancel"]) window.removeEventListener(end, this.release);
    this.root.remove();
  }
}

const panels = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  let panel = panels.get(parentElement);
  if (!panel?.root.isConnected || panel.data.layout !== data.layout) {
    panel?.remove();
    panel = new Panel(parentElement, data);
    panels.set(parentElement, panel);
  }
  panel.trigger = setTriggerValue;
  panel.receive(data);
  return () => panel.remove();
}
