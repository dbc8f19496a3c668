// Ties the player to its controls, the citations, the timeline and a reviewer's marks.

import { Player } from "./player.js";

const TIMELINE_WIDTH = 1000;
const KEY_SECONDS = { ArrowLeft: -1, ArrowRight: 1, PageDown: -30, PageUp: 30 };

const root = document.querySelector(".player");
const { video: url, duration, opensAt, recordedAt, zone } = root.dataset;
const player = new Player(root.querySelector("video"), url, Number(duration));
const toggle = root.querySelector("[data-toggle]");
const slider = root.querySelector("input");
const marks = document.querySelector("#verdict")?.elements;

function timecode(seconds) {
  const tenths = Math.round(seconds * 10);
  const clock = new Date(tenths * 100).toISOString().slice(14, tenths % 10 ? 21 : 19);
  const hours = Math.floor(tenths / 36000);
  return hours ? `${hours}:${clock}` : clock.replace(/^0/, "");
}

function secondsIn(text) {
  return text.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
}

function timeOfDay(seconds) {
  const moment = new Date(Date.parse(recordedAt) + seconds * 1000);
  return moment.toLocaleTimeString("en-GB", { timeZone: zone });
}

function across(seconds) {
  return (seconds / player.duration) * TIMELINE_WIDTH;
}

function drawMarks() {
  const times = [marks.start.value, marks.end.value].filter(Boolean).map(secondsIn);
  const [start, end] = [times[0], times.at(-1)];
  const box = document.querySelector(".lane .marked");
  box.setAttribute("x", across(start) || 0);
  box.setAttribute("width", end >= start ? Math.max(across(end - start), 4) : 0);
}

player.addEventListener("change", () => {
  const shown = timecode(Math.floor(player.time));
  root.querySelector("[data-now]").textContent = recordedAt
    ? `${timeOfDay(player.time)} · ${shown}`
    : shown;
  if (!slider.matches(":active")) slider.value = player.time;
  slider.ariaValueText = shown;
  toggle.textContent = player.isPlaying ? "Pause" : "Play";
  for (const line of document.querySelectorAll(".lane .now")) {
    line.setAttribute("transform", `translate(${across(player.time)})`);
  }
});
player.addEventListener("note", ({ detail }) => {
  root.querySelector("[role=status]").textContent = detail;
});

toggle.addEventListener("click", () => player.toggle());
root.querySelector("video").addEventListener("click", () => player.toggle());
root.querySelector("[data-enlarge]").addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else root.requestFullscreen();
});
slider.addEventListener("change", () => player.seek(slider.valueAsNumber, player.isPlaying));
slider.addEventListener("keydown", (event) => {
  if (event.key in KEY_SECONDS) {
    event.preventDefault();
    player.seek(player.time + KEY_SECONDS[event.key], player.isPlaying);
  }
});

document.addEventListener("click", (event) => {
  const { play, mark } = event.target.closest("[data-play], [data-mark]")?.dataset ?? {};
  const lane = event.target.closest(".lane")?.getBoundingClientRect();
  if (play) {
    player.seek(Number(play), true);
    root.scrollIntoView({ block: "nearest" });
  } else if (mark) {
    marks[mark].value = timecode(player.time);
    drawMarks();
  } else if (lane) {
    player.seek(((event.clientX - lane.left) / lane.width) * player.duration, player.isPlaying);
  }
});
marks?.start.addEventListener("input", drawMarks);
marks?.end.addEventListener("input", drawMarks);

player.openAt(Number(opensAt));
