// Asks the gate for the room's stamps, which costs the server far less than a page run, and reruns only on news.

const ASK_MS = 800;
const RETRY_MS = 5000;
const watchers = new WeakMap();

async function ask(watcher) {
  const { path, seen } = watcher.data;
  try {
    const answer = await fetch(path, { signal: AbortSignal.timeout(RETRY_MS) });
    const now = answer.ok ? await answer.json() : {};
    const news = answer.status === 403 || (answer.ok && Object.keys(seen).some((topic) => seen[topic] !== (now[topic] ?? "")));
    // A rerun would cut short the run under way, which may be saving a vote.
    const { testScriptState, testConnectionState } = document.querySelector('[data-testid="stApp"]').dataset;
    const busy = testConnectionState !== "CONNECTED" || ["running", "rerunRequested"].includes(testScriptState);
    if (news && !busy && watcher.live && seen === watcher.data.seen && Date.now() > watcher.quietUntil) {
      watcher.quietUntil = Date.now() + RETRY_MS;
      watcher.trigger("news", Date.now());
    }
  } catch {
    // The connection is down. Streamlit reconnects by itself, and the next answer brings what was missed.
  }
  if (watcher.live) setTimeout(ask, ASK_MS, watcher);
}

export default function ({ parentElement, data, setTriggerValue }) {
  let watcher = watchers.get(parentElement);
  if (!watcher?.live) {
    watchers.set(parentElement, (watcher = { live: true }));
    setTimeout(ask, ASK_MS, watcher);
  }
  if (watcher.data && watcher.data.place !== data.place) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  Object.assign(watcher, { data, trigger: setTriggerValue, quietUntil: 0 });
  return () => (watcher.live = false);
}
