// Numbers as text, rounded as engine/display.py rounds them, and small DOM helpers.

function element(tag, className, parent, text) {
  const made = document.createElement(tag);
  made.className = className;
  if (text !== undefined) made.textContent = text;
  parent?.append(made);
  return made;
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function fillIn(wording, values) {
  return wording.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function unpack(base64, Type) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Type(bytes.buffer);
}

const numberWriters = new Map();

function numberWriter(language, digits) {
  const key = `${language} ${digits}`;
  if (!numberWriters.has(key)) numberWriters.set(key, newNumberWriter(language, digits));
  return numberWriters.get(key);
}

function newNumberWriter(language, digits) {
  const rounding = { maximumSignificantDigits: digits, maximumFractionDigits: 0, roundingPriority: "morePrecision" };
  const plain = new Intl.NumberFormat("en", rounding);
  const compact = new Intl.NumberFormat(language, { ...rounding, notation: "compact" });
  const compactFrom = language === "zh" ? 1e8 : 1e6;
  return (value) => (Math.abs(value) >= compactFrom ? compact : plain).format(value).replace("-", "−");
}

function scoreWriter({ target, language }) {
  if (target.kind === "probability") return (score) => `${(100 * score).toFixed(1)}%`;
  if (target.kind === "risk") return (score) => score.toFixed(3);
  return numberWriter(language, target.digits);
}

// NaN unless the text has one reading: "1,250" is a thousands mark, but "1,25" might be a decimal comma.
function readNumber(typed) {
  const text = typed.normalize("NFKC").replace("−", "-").replace("。", ".").replace(/[\s%]/g, "");
  if (text === "" || (text.includes(",") && !/^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text))) return NaN;
  const value = Number(text.replaceAll(",", ""));
  return Number.isFinite(value) ? value : NaN;
}
