// Plays a video on the service's clock: the file itself where the browser can, or else clips.

export class Player extends EventTarget {
  #video;
  #url;
  #playback;
  #inClips = false;
  #source = null;
  #offset = 0;
  // Where to be once the source has loaded.
  #wanted = null;

  constructor(video, url, duration) {
    super();
    this.#video = video;
    this.#url = url;
    this.duration = duration;
    this.#playback = this.#askHowToPlay();
    video.addEventListener("loadedmetadata", () => this.#onLoaded());
    video.addEventListener("error", () => this.#onError());
    video.addEventListener("ended", () => this.#onEnded());
    for (const type of ["timeupdate", "seeked", "play", "pause"]) {
      video.addEventListener(type, () => this.dispatchEvent(new Event("change")));
    }
  }

  get time() {
    return this.#wanted?.time ?? this.#offset + this.#video.currentTime;
  }

  get isPlaying() {
    return this.#wanted?.play ?? !this.#video.paused;
  }

  /** Shows a moment without asking the server to make a clip of it. */
  async openAt(time) {
    this.#wanted = { time, play: false };
    this.dispatchEvent(new Event("change"));
    await this.#playback;
    if (this.#source) return;
    if (this.#inClips) this.#say("This file is played through short clips, made when you press Play.");
    else this.seek(this.time, this.isPlaying);
  }

  async seek(time, play) {
    this.#wanted = { time: Math.min(Math.max(time, 0), this.duration - 0.05), play };
    this.dispatchEvent(new Event("change"));
    const step = await this.#playback;
    if (!this.#wanted) return;
    const number = Math.floor(this.#wanted.time / step);
    const source = this.#inClips ? `${this.#url}/clips/${number}` : `${this.#url}/file`;
    if (source !== this.#source) {
      this.#offset = this.#inClips ? number * step : 0;
      this.#video.src = this.#source = source;
      this.#say(this.#inClips ? "Making a clip…" : "");
    } else if (this.#video.readyState) {
      this.#onLoaded();
    }
  }

  toggle() {
    if (this.isPlaying && !this.#wanted) this.#video.pause();
    else this.seek(this.time >= this.duration - 0.1 ? 0 : this.time, !this.isPlaying);
  }

  /** Resolves to the seconds between clips. */
  async #askHowToPlay() {
    const reply = await fetch(`${this.#url}/playback`);
    if (!reply.ok) {
      this.#say("The video cannot be read; reload the page to try again.");
      throw new Error(`The server answered ${reply.status}.`);
    }
    const { playsAsItIs, secondsBetweenClips } = await reply.json();
    this.#inClips = !playsAsItIs;
    return secondsBetweenClips;
  }

  #onLoaded() {
    // A browser that lacks the picture's codec may still play the sound.
    if (!this.#video.videoWidth) return this.#onError();
    if (!this.#wanted) return;
    const { time, play } = this.#wanted;
    this.#wanted = null;
    this.#say("");
    // A time that was rounded down would show the frame before.
    this.#video.currentTime = time - this.#offset + 0.001;
    // A later seek interrupts this request to play, which is no fault.
    if (play) this.#video.play().catch(() => {});
    else this.#video.pause();
  }

  #onError() {
    this.#source = null;
    if (this.#inClips) {
      this.#wanted = { time: this.time, play: false };
      this.dispatchEvent(new Event("change"));
      this.#say("This part of the video cannot be played; the cited frames are unaffected.");
    } else {
      this.#inClips = true;
      this.seek(this.time, this.isPlaying);
    }
  }

  #onEnded() {
    if (this.#inClips && this.time < this.duration - 0.5) this.seek(this.time, true);
  }

  #say(detail) {
    this.dispatchEvent(new CustomEvent("note", { detail }));
  }
}
