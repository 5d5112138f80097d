// Plays two recorded searches side by side on a contour map.
const SIDE = 720;
const BANDS = 12;
const STEP_MS = 320;
const LOW = [96, 112, 130];
const HIGH = [246, 245, 240];
const PANEL = `<figure><div class="title"><b></b><span></span></div>
  <canvas role="img" width="${SIDE}" height="${SIDE}"></canvas><figcaption></figcaption></figure>`;

function contours(encoded) {
  const heights = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  const count = Math.sqrt(heights.length);
  const image = new ImageData(SIDE, SIDE);
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const x = (column / SIDE) * (count - 1);
      const y = (row / SIDE) * (count - 1);
      const corner = Math.floor(y) * count + Math.floor(x);
      const across = (at) => heights[at] + (x % 1) * (heights[at + 1] - heights[at]);
      const height = across(corner) + (y % 1) * (across(corner + count) - across(corner));
      const band = Math.floor((height / 256) * BANDS) / (BANDS - 1);
      const pixel = 4 * (row * SIDE + column);
      for (let hue = 0; hue < 3; hue++) image.data[pixel + hue] = LOW[hue] + band * (HIGH[hue] - LOW[hue]);
      image.data[pixel + 3] = 255;
    }
  }
  return image;
}

const place = ([x, y]) => [x * SIDE, (1 - y) * SIDE];

function stroke(pen, colour, width, trace) {
  pen.beginPath();
  trace();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.stroke();
}

function drawGround(pen, ground, { minima, reach }) {
  pen.putImageData(ground, 0, 0);
  Object.assign(pen, { font: "22px sans-serif", fillStyle: "#16202a", textAlign: "left" });
  pen.fillText(`(−${reach}, −${reach})`, 8, SIDE - 10);
  pen.textAlign = "right";
  pen.fillText(`(${reach}, ${reach})`, SIDE - 8, 26);
  for (const [x, y] of minima.map(place)) {
    for (const slant of [-13, 13]) stroke(pen, "#fff", 3, () => (pen.moveTo(x - 13, y - slant), pen.lineTo(x + 13, y + slant)));
  }
}

// `time` is in steps; between two, particles are on their way.
function drawPanel(pen, { frames, colour, flies }, time) {
  const step = Math.min(Math.ceil(time), frames.length - 1);
  const share = 1 - Math.max(0, step - time);
  frames[step].points.map(place).forEach((to, member) => {
    const from = flies && step ? place(frames[step - 1].points[member]) : to;
    const [x, y] = from.map((start, axis) => start + share * (to[axis] - start));
    stroke(pen, `${colour}88`, 2, () => (pen.moveTo(...from), pen.lineTo(x, y)));
    stroke(pen, "#fff", 3, () => pen.arc(x, y, 7, 0, 2 * Math.PI));
    pen.fillStyle = colour;
    pen.fill();
  });
  stroke(pen, "#16202a", 3.5, () => pen.arc(...place(frames[step].best), 16, 0, 2 * Math.PI));
  return frames[step].caption;
}

export default function ({ data, parentElement }) {
  let root = parentElement.querySelector(".player");
  if (!root) {
    root = Object.assign(document.createElement("div"), { className: "player", state: { time: 0, until: 0 } });
    root.innerHTML = `<div class="bar"><button></button><button></button><button></button><input type="range"></div>
      <div class="panels">${PANEL.repeat(2)}</div>`;
    parentElement.append(root);
  }
  const { state } = root;
  const { words, panels } = data;
  const [play, forward, restart] = root.querySelectorAll("button");
  const slider = root.querySelector("input");
  const figures = [...root.querySelectorAll("figure")];
  const last = Math.max(...panels.map((panel) => panel.frames.length)) - 1;
  if (state.relief !== data.relief) Object.assign(state, { relief: data.relief, ground: contours(data.relief), time: 0, until: 0, playing: false });

  function draw() {
    figures.forEach((figure, index) => {
      const canvas = figure.querySelector("canvas");
      const pen = canvas.getContext("2d");
      drawGround(pen, state.ground, data);
      const caption = drawPanel(pen, panels[index], state.time);
      figure.querySelector("figcaption").textContent = caption;
      canvas.ariaLabel = `${panels[index].title}: ${caption}`;
    });
    slider.value = Math.ceil(state.time);
    play.textContent = state.playing ? words.pause : words.play;
    forward.disabled = state.until >= last && !state.playing;
  }

  function go(until, playing = false) {
    cancelAnimationFrame(state.frame);
    const [from, started] = [state.time, performance.now()];
    Object.assign(state, { until, playing });
    (function tick() {
      state.time = Math.min(until, from + (performance.now() - started) / STEP_MS);
      if (state.time < until) state.frame = requestAnimationFrame(tick);
      else state.playing = false;
      draw();
    })();
  }

  function jump(time) {
    state.time = time;
    go(time);
  }

  figures.forEach((figure, index) => {
    figure.querySelector("b").textContent = panels[index].title;
    figure.querySelector("span").textContent = panels[index].settings;
  });
  forward.textContent = words.step;
  restart.textContent = words.restart;
  Object.assign(slider, { min: 0, max: last, ariaLabel: words.position, oninput: () => jump(Number(slider.value)) });
  play.onclick = () => {
    if (state.playing) return go(Math.ceil(state.time));
    if (state.time >= last) state.time = 0;
    go(last, true);
  };
  forward.onclick = () => {
    state.time = Math.ceil(state.time);
    go(Math.min(last, state.time + 1));
  };
  restart.onclick = () => jump(0);
  go(state.until, state.playing);
  return () => cancelAnimationFrame(state.frame);
}
