// The camera and the loudspeaker.
import { h, redraw } from "./dom.js";
import { closeSheet, openSheet } from "./sheets.js";
import { button, notice } from "./ui.js";

const NO_CAMERA = "No camera was found. Plug one in, or choose a file.";
/** @type {Record<string, string>} */
const TROUBLES = {
  NotAllowedError: "The camera was refused. Allow it in the browser's settings for this site, and start it again.",
  NotFoundError: NO_CAMERA,
  OverconstrainedError: NO_CAMERA,
  NotReadableError: "The camera is in use by another program. Close that, and start it again.",
};
const BEST_SIDE = 3840; // pixels; a camera gives the nearest that it has
const BITS_A_PIXEL = 5; // in each second of film, which keeps small print sharp
const MOST_BITS = 24e6;
const SOUNDS = { tick: [880, 1320], alarm: [330, 247, 330, 247] }; // hertz
const NOTE_SECONDS = 0.09;

/** Show a camera in `video`, and keep the screen awake. It fails with a sentence, and gives a way to stop.
 * @param {HTMLVideoElement} video @param {number} side the longer side wanted @param {string} [deviceId] */
export async function startCamera(video, side, deviceId) {
  const which = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
  const stream = await navigator.mediaDevices
    .getUserMedia({ video: { ...which, width: side, height: (side * 9) / 16 } })
    .catch((error) => Promise.reject(new Error(TROUBLES[error.name] ?? `The camera did not start (${error.message}).`)));
  const awake = navigator.wakeLock?.request().catch(() => null);
  Object.assign(video, { srcObject: stream, muted: true, playsInline: true });
  await video.play().catch(() => {});
  const [track] = stream.getVideoTracks();
  return { stream, track, stop: () => [track.stop(), awake?.then((lock) => lock?.release())] };
}

const canvas = document.createElement("canvas");
/** @type {(video: HTMLVideoElement, quality: number) => Promise<Blob>} */
export function frameOf(video, quality) {
  const [width, height] = [video.videoWidth, video.videoHeight];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false, willReadFrequently: true })?.drawImage(video, 0, 0);
  return new Promise((resolve) => canvas.toBlob((frame) => resolve(frame ?? new Blob()), "image/jpeg", quality));
}

/** Take a photo, or a film, within the page. Whatever ends a film, what was filmed is kept.
 * @type {(film: boolean, take: (file: Blob) => void) => void} */
export function openCapture(film, take) {
  /** @type {{video?: HTMLVideoElement, camera?: Awaited<ReturnType<typeof startCamera>>, seconds?: number}} */
  const now = {};
  let [trouble, closed] = ["", false];
  const ref = async (/** @type {HTMLVideoElement} */ video) => {
    await startCamera(video, BEST_SIDE).then(
      (camera) => (closed ? camera.stop() : Object.assign(now, { video, camera })),
      (error) => (trouble = error.message),
    );
    redraw();
  };
  const record = (/** @type {MediaStream} */ stream, /** @type {number} */ pixels) => {
    const recorder = new MediaRecorder(stream, { videoBitsPerSecond: Math.min(BITS_A_PIXEL * pixels, MOST_BITS) });
    const [pieces, started] = [/** @type {Blob[]} */ ([]), Date.now()];
    recorder.ondataavailable = ({ data }) => {
      pieces.push(data);
      now.seconds = Math.round((Date.now() - started) / 1000);
      redraw();
    };
    recorder.onstop = () => [closeSheet(), take(new Blob(pieces, { type: pieces[0]?.type }))];
    recorder.start(1000);
    now.seconds = 0;
    return recorder;
  };
  /** @type {MediaRecorder | undefined} */
  let recorder;
  const shutter = async () => {
    const { video, camera } = now;
    if (!video || !camera || recorder) return closeSheet();
    if (film) recorder = record(camera.stream, video.videoWidth * video.videoHeight);
    else await frameOf(video, 0.95).then((photo) => [closeSheet(), take(photo)]);
  };
  const view = () => {
    const { video, seconds = 0 } = now;
    const clock = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
    const label = !film ? "Take the photo" : recorder ? `Stop filming · ${clock}` : "Start filming";
    const tip = film ? "Show each spread whole, and hold it still for a second." : "Fill the frame with the puzzle.";
    return [
      h("video.viewfinder", { ref, hidden: !!trouble }),
      notice(trouble, "bad") || h("p.quiet", tip, video && ` ${video.videoWidth} × ${video.videoHeight}`),
      button(label, shutter, { class: "primary", icon: film ? "film" : "camera", disabled: !video }),
    ];
  };
  openSheet(film ? "Film the book" : "Take a photo", view, () => {
    closed = true;
    recorder?.stop();
    now.camera?.stop();
  });
}

/** @type {AudioContext | undefined} */
let speaker;
/** A phone stays silent unless its sound is first woken by a touch. */
export function wakeSpeaker() {
  speaker ??= new AudioContext();
  speaker.resume();
  return speaker;
}

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  const context = wakeSpeaker();
  const [tone, start] = [context.createOscillator(), context.currentTime];
  for (const [index, pitch] of SOUNDS[name].entries()) tone.frequency.setValueAtTime(pitch, start + index * NOTE_SECONDS);
  tone.connect(new GainNode(context, { gain: 0.2 })).connect(context.destination);
  tone.start();
  tone.stop(start + SOUNDS[name].length * NOTE_SECONDS);
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(name === "tick" ? 40 : 300);
}
