// One dial: a native slider over a track that is coloured by grade. Its `sweep` lists the positions it can take.

class Dial {
  constructor(panel, parent, className, name) {
    this.panel = panel;
    this.root = element("div", `rd-dial ${className}`, parent);
    this.head = element("div", "rd-head", this.root);
    const rail = element("div", "rd-rail", this.root);
    this.track = element("div", "rd-track", rail);
    this.track.setAttribute("aria-hidden", "true");
    this.tick = element("span", "rd-tick", rail);
    this.slider = element("input", "rd-slider", rail);
    Object.assign(this.slider, { type: "range", min: 0, step: 1, role: "slider", ariaLabel: name });
    this.slider.onpointerdown = () => (panel.held = this);
    this.slider.oninput = () => panel.slide(this, this.slider.valueAsNumber);
    this.slider.onchange = () => panel.send();
  }

  valuesAt(position) {
    const width = this.sweep.members.length;
    return this.sweep.settings.subarray(position * width, (position + 1) * width);
  }

  // The position that gives exactly these values, or -1. Of several, the one that the slider is on or nearest the base.
  positionOf(values) {
    const fits = (position) => this.valuesAt(position).every((value, at) => value === values[this.sweep.members[at]]);
    if (this.panel.held === this && fits(this.slider.valueAsNumber)) return this.slider.valueAsNumber;
    const middle = (this.sweep.count - 1) / 2;
    let found = -1;
    for (let position = 0; position < this.sweep.count; position++) {
      if (fits(position) && (found < 0 || Math.abs(position - middle) < Math.abs(found - middle))) found = position;
    }
    return found;
  }

  take(sweep) {
    this.sweep = sweep;
    this.slider.max = sweep.count - 1;
    this.tick.style.setProperty("--along", this.positionOf(this.panel.data.base) / (sweep.count - 1));
    const colouring = sweep.grades.join("");
    if (colouring === this.colouring) return;
    this.colouring = colouring;
    this.track.replaceChildren();
    for (const run of colouring.matchAll(/(\d)\1*/g)) {
      // A position owns the half step to each side of it, so each end of the track has half as much.
      const ends = (run.index === 0) + (run.index + run[0].length === sweep.count);
      const share = (run[0].length - ends / 2) / (sweep.count - 1);
      const stretch = paintGrade(element("span", "", this.track), this.panel.data.grades[run[1]]);
      stretch.style.flexGrow = share;
      if (share < 0.04) stretch.textContent = "";
    }
  }

  show(values) {
    const position = this.positionOf(values);
    const moved = this.sweep.members.some((member) => values[member] !== this.panel.data.base[member]);
    this.root.classList.toggle("rd-moved", moved);
    if (position >= 0) this.slider.value = position;
    this.slider.ariaValueText = this.describe(values, position);
  }
}

class IndicatorDial extends Dial {
  constructor(panel, parent, place) {
    const { words, indicators } = panel.data;
    const indicator = indicators[place];
    super(panel, parent, "", indicator.name);
    Object.assign(this, { place, indicator, write: numberWriter(panel.data.language, indicator.digits) });
    const label = element("span", "rd-label", this.head, indicator.name);
    label.title = indicator.help || indicator.name;
    if (indicator.help) this.slider.ariaDescription = indicator.help;
    const before = indicators[place - 1];
    if (indicator.subgroup && indicator.subgroup !== before?.subgroup) element("span", "rd-subgroup", label, indicator.subgroup);
    this.was = element("span", "rd-was", this.head);
    this.box = indicator.levels ? this.levelBox() : this.numberBox(words);
    this.box.ariaLabel = fillIn(words.type, { name: indicator.name });
    if (!indicator.levels) element("span", "rd-unit", this.head, indicator.unit).title = indicator.unit;
  }

  levelBox() {
    const box = element("select", "rd-value", this.head);
    box.append(...this.indicator.levels.map((name, level) => new Option(name, level)));
    box.onchange = () => this.panel.type(this, Number(box.value));
    return box;
  }

  numberBox(words) {
    const box = element("input", "rd-value", this.head);
    box.autocomplete = "off";
    box.onfocus = () => {
      box.value = Number(this.panel.values[this.place].toPrecision(12));
      box.select();
    };
    box.oninput = () => box.setCustomValidity("");
    box.onchange = () => {
      const value = readNumber(box.value);
      if (!Number.isNaN(value)) return this.panel.type(this, value);
      box.setCustomValidity(words.notNumber);
      box.reportValidity();
    };
    box.onblur = () => {
      box.setCustomValidity("");
      this.show(this.panel.values);
    };
    return box;
  }

  describe(values) {
    const [value, base] = [values[this.place], this.panel.data.base[this.place]];
    const { levels, unit } = this.indicator;
    const write = levels ? (level) => levels[level] : this.write;
    if (levels) this.box.value = value;
    else if (document.activeElement !== this.box) this.box.value = write(value);
    setText(this.was, value === base ? "" : `${write(base)} →`);
    return levels ? write(value) : `${write(value)} ${unit}`.trim();
  }
}

class GroupDial extends Dial {
  constructor(panel, parent, name) {
    super(panel, parent, "rd-group-dial", fillIn(panel.data.words.group, { name }));
    element("span", "rd-label", this.head, name);
    this.state = element("span", "rd-small", this.head);
    this.root.title = this.slider.ariaLabel;
  }

  describe(_, position) {
    const { words, shares } = this.panel.data;
    const share = shares[position];
    const way = share < 0 ? words.lower : words.higher;
    const text = position < 0 ? words.mixed : share === 0 ? words.atBase : `${Math.round(100 * Math.abs(share))}% → ${way}`;
    this.root.classList.toggle("rd-mixed", position < 0);
    if (position < 0) this.slider.value = shares.indexOf(0);
    setText(this.state, share === 0 ? "" : text);
    return text;
  }
}
