// What every page shares: keys, upload progress, and word of a request that got no answer.

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=range])");
  const isChord = event.ctrlKey || event.metaKey || event.altKey;
  if (isTyping || isChord || event.repeat || document.querySelector("dialog[open]")) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (control) {
    event.preventDefault();
    control.click();
  }
});

document.addEventListener("htmx:xhr:progress", ({ target, detail }) => {
  const meter = target.querySelector("[data-upload]");
  // The reply reports its progress too, once everything has been sent.
  if (!meter || !detail.total || meter.dataset.upload === "sent") return;
  const share = detail.loaded / detail.total;
  meter.hidden = false;
  meter.dataset.upload = share < 1 ? "sending" : "sent";
  meter.querySelector("progress").value = share;
  meter.querySelector("small").textContent =
    share < 1 ? `Uploading: ${Math.floor(share * 100)}%` : "Uploaded. Reading the video…";
});

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  const meter = target.querySelector("[data-upload]");
  if (meter && detail.xhr.status !== 200) {
    meter.hidden = true;
    meter.dataset.upload = "";
  }
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // Refusals that come before any view, such as that of an upload too large, are JSON.
  if (detail.xhr.getResponseHeader("Content-Type") === "application/problem+json") {
    detail.shouldSwap = false;
    detail.target.textContent = JSON.parse(detail.xhr.responseText).detail;
  }
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail }) => {
    detail.target.textContent = "The server did not answer; reload the page and try again.";
  });
}

// On a phone the sections scroll sideways.
const section = document.querySelector(".sidebar [aria-current]");
if (section) section.parentElement.scrollLeft = section.offsetLeft - innerWidth / 3;
