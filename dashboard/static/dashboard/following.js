// Follows a run in progress. The server words each step; the stream only says that there is news.

const ENDINGS = ["run.finished", "run.failed", "run.cancelled"];
const MILLISECONDS_BETWEEN_UPDATES = 400;
const MILLISECONDS_BEFORE_RETRY = 5000;

const progress = document.querySelector("[data-stream]");
const stream = new EventSource(progress.dataset.stream);
let update = null;

function onEvent({ type }) {
  if (ENDINGS.includes(type)) {
    stream.close();
    location.reload();
    return;
  }
  update ??= setTimeout(() => {
    update = null;
    progress.dispatchEvent(new Event("grew"));
  }, MILLISECONDS_BETWEEN_UPDATES);
}

for (const type of progress.dataset.events.split(" ")) stream.addEventListener(type, onEvent);

// A browser retries a stream that broke, but not one that a busy server refused.
stream.addEventListener("error", () => {
  if (stream.readyState === EventSource.CLOSED) {
    setTimeout(() => location.reload(), MILLISECONDS_BEFORE_RETRY);
  }
});
