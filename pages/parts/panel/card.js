// The result card: the grade, the score, its interval and its place on the scale.

class Card {
  constructor(parent, data) {
    this.data = data;
    this.write = scoreWriter(data);
    this.root = element("div", "rd-card", parent);
    const top = element("div", "rd-result", this.root);
    this.letter = element("div", "rd-letter", top);
    this.letter.dataset.testid = "grade";
    const words = element("div", "rd-grade-words", top);
    this.name = element("div", "rd-grade-name", words);
    this.action = element("div", "rd-small", words);
    const figures = element("div", "rd-figures", top);
    const { name, unit } = data.target;
    element("div", "rd-small rd-target", figures, unit ? `${name} (${unit})` : name);
    this.score = element("div", "rd-score", figures);
    this.score.dataset.testid = "score";
    this.interval = element("div", "rd-small", figures);
    this.interval.dataset.testid = "interval";
    this.buildScale();
    this.sentence = element("p", "rd-sentence", this.root);
    this.sentence.setAttribute("aria-live", "polite");
  }

  buildScale() {
    const { grades, edges, highIsBest } = this.data;
    const scale = element("div", "rd-scale", this.root);
    scale.setAttribute("aria-hidden", "true");
    const bands = element("div", "rd-bands", scale);
    for (const grade of highIsBest ? [...grades].reverse() : grades) paintGrade(element("span", "", bands), grade).title = grade.name;
    edges.slice(1, -1).forEach((cut, at) => {
      element("span", "rd-cut", scale, this.write(cut).replace(/(\.\d)0+$/, "$1")).style.left = `${20 * (at + 1)}%`;
    });
    this.range = element("span", "rd-range", scale);
    this.baseMark = element("span", "rd-base-mark", scale);
    this.mark = element("span", "rd-mark", scale);
  }

  // Every band is drawn equally wide, whatever its cuts.
  percentAlong(score) {
    const { edges } = this.data;
    const band = edges.slice(1, -1).filter((cut) => score >= cut).length;
    const within = (score - edges[band]) / (edges[band + 1] - edges[band]);
    return 20 * (band + Math.min(1, Math.max(0, within)));
  }

  show({ score, low, high, grade }, baseScore) {
    const shown = this.data.grades[grade];
    paintGrade(this.letter, shown);
    setText(this.name, shown.name);
    setText(this.action, shown.action);
    setText(this.score, this.write(score));
    setText(this.interval, fillIn(this.data.words.interval, { low: this.write(low), high: this.write(high) }));
    const [from, to] = [this.percentAlong(low), this.percentAlong(high)];
    Object.assign(this.range.style, { left: `${from}%`, width: `${to - from}%` });
    this.mark.style.left = `${this.percentAlong(score)}%`;
    this.baseMark.style.left = `${this.percentAlong(baseScore)}%`;
  }

  // A pending score is an earlier one: the server has yet to answer for the dials as they stand.
  setPending(pending) {
    this.root.classList.toggle("rd-pending", pending);
    this.score.setAttribute("aria-busy", pending);
  }

  say(sentence, current) {
    setText(this.sentence, sentence);
    this.sentence.classList.toggle("rd-outdated", !current);
  }
}

function paintGrade(node, grade) {
  setText(node, grade.letter);
  Object.assign(node.style, { background: grade.colour, color: grade.ink });
  return node;
}
