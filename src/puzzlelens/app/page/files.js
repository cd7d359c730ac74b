// The ways in which files come: picked, shot, dropped or pasted.
import { openCapture } from "./camera.js";
import { action } from "./ui.js";

/** @typedef {(files: Picked[]) => unknown} Taker */
const input = /** @type {HTMLInputElement} */ (document.querySelector("input[type=file]"));
export const isPhone = () => matchMedia("(pointer: coarse)").matches;
/** @type {(a: Picked, b: Picked) => number} */
const byName = (a, b) => a.name.localeCompare(b.name, undefined, { numeric: true });
/** Who gets the next pick, if not the screen. @type {Taker | undefined} */
let taker;

/** @param {{take?: Taker, folder?: boolean, camera?: boolean, multiple?: boolean}} how */
function prepare({ take, folder = false, camera = false, multiple = true }) {
  taker = take;
  Object.assign(input, { webkitdirectory: folder, multiple, accept: camera ? "image/*" : "", value: "" });
  camera ? input.setAttribute("capture", "environment") : input.removeAttribute("capture");
}

/** @param {Parameters<typeof prepare>[0]} how */
export function pick(how = {}) {
  prepare(how);
  input.click();
}

/** A phone's own camera takes sharper photos than a page can, but may film very coarsely.
 * @type {(noun: "Photo" | "Film", take: Taker) => void} */
export function shoot(noun, take) {
  const time = () => new Date().toTimeString().slice(0, 8).replaceAll(":", ".");
  // A phone calls every shot image.jpg.
  const named = (/** @type {Blob} */ file) => take([{ file, name: `${noun} ${time()}.${file.type.match(/\/(\w+)/)?.[1]}` }]);
  if (noun === "Photo" && isPhone()) pick({ camera: true, multiple: false, take: ([shot]) => named(shot.file) });
  else openCapture(noun === "Film", named);
}

/** A folder's reader gives its entries a hundred at a time. @type {(entry: Loose, reader?: Loose) => Promise<Picked[]>} */
async function filesUnder(entry, reader = entry.createReader?.()) {
  if (!reader) return [{ file: await new Promise((...ends) => entry.file(...ends)), name: entry.fullPath.slice(1) }];
  const some = /** @type {Loose[]} */ (await new Promise((...ends) => reader.readEntries(...ends)));
  return some.length ? (await Promise.all([...some.map((each) => filesUnder(each)), filesUnder(entry, reader)])).flat() : [];
}

/** @type {(take: Taker, takeText: (name: string, text: string) => unknown) => void} */
export function listenForFiles(take, takeText) {
  input.onchange = input.oncancel = action(() => {
    const files = [...(input.files ?? [])].map((file) => ({ file, name: file.webkitRelativePath || file.name }));
    if (files.length) (taker ?? take)(files.sort(byName));
    prepare({});
  });
  const catchFiles = action(async (event) => {
    /** @type {DataTransfer} */
    const carried = event.dataTransfer ?? event.clipboardData;
    if (!carried.types.includes("Files")) {
      const text = event.type === "paste" && !event.target.closest?.("input, textarea") && carried.getData("text");
      return text && takeText("Pasted text", text);
    }
    event.preventDefault();
    const lists = [...carried.items].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesUnder(entry) : file ? [{ file, name: file.name }] : [];
    });
    take((await Promise.all(lists)).flat().sort(byName));
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", catchFiles);
  addEventListener("paste", catchFiles);
}
