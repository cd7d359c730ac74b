// Hands whatever is pasted, anywhere on the page, to the app.
export default function ({ data, setTriggerValue }) {
  const send = (name, blob) => {
    if (blob.size > data.mostBytes) return setTriggerValue("pasted", { name, content: null });
    const reader = new FileReader();
    reader.onload = () => setTriggerValue("pasted", { name, content: reader.result.split(",")[1] ?? "" });
    reader.readAsDataURL(blob);
  };
  const onPaste = (event) => {
    const [file] = event.clipboardData.files;
    const text = event.clipboardData.getData("text/plain");
    const typing = event.composedPath()[0].matches?.("textarea, input:not([type=file], [type=checkbox])");
    if ((typing && text) || (!file && !text.trim())) return;
    // The uploader listens too, and would take the same picture a second time.
    event.stopImmediatePropagation();
    event.preventDefault();
    // A spreadsheet offers copied cells both as text and as a picture of them.
    if (file && !text.includes("\t")) send(file.name || "Pasted picture", file);
    else send("Pasted text", new Blob([text]));
  };
  window.puzzlelensPaste?.abort();
  window.puzzlelensPaste = new AbortController();
  window.addEventListener("paste", onPaste, { capture: true, signal: window.puzzlelensPaste.signal });
}
