// Takes dropped files and folders, and sends them one at a time, so that no request is larger than a file.
const form = document.getElementById("import-form");
const [drop, chosen, fault] = ["drop", "chosen", "import-fault"].map(id => document.getElementById(id));
const [picker, button, invitation] = [form.elements.files, form.querySelector("button"), chosen.textContent];
const LITTER = /^(\.|~\$|__macosx$|thumbs\.db$|desktop\.ini$)/i;
let files = new Map();  // By path.

function show() {
  const [first] = files.keys(), others = files.size - 1;
  chosen.textContent = first ? first + (others ? ` and ${others} more` : "") : invitation;
  button.textContent = files.size > 1 ? `Import ${files.size} files` : "Import";
}

async function* filesIn(entry) {
  if (LITTER.test(entry.name)) return;
  if (entry.isFile) return yield [entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))];
  const reader = entry.createReader();
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const inner of some) yield* filesIn(inner);
  }
}

async function send(path, file) {
  const body = new FormData(form), tooLarge = file.size > form.dataset.largest;
  body.set("path", path);
  body.set("files", tooLarge ? new Blob() : file, "file");
  if (tooLarge) body.set("too_large", "yes");
  const response = await fetch(location.pathname, {method: "POST", body});
  if (response.status === 204) return;
  const answer = new DOMParser().parseFromString(await response.text(), "text/html");
  throw new Error(answer.querySelector("#import-form .fault")?.textContent ?? "Reload the page and try again.");
}

picker.parentNode.addEventListener("change", event => {
  event.stopPropagation();  // Unfold's own listener expects a text field beside it.
  files = new Map([...picker.files].map(file => [file.name, file]));
  show();
}, {capture: true});
// The whole page takes a drop, or a near miss would open the file in place of Connect.
addEventListener("dragover", event => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", async event => {
  event.preventDefault();
  drop.classList.remove("over");
  const items = [...event.dataTransfer.items].filter(item => item.kind === "file");
  for (const [entry, file] of items.map(item => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (entry) for await (const [path, inner] of filesIn(entry)) files.set(path, inner);
    else files.set(file.name, file);
  }
  show();
});

form.addEventListener("submit", async event => {
  if (!files.size) return;  // The server says what is missing.
  event.preventDefault();
  if ([...files.values()].some(file => file.name === form.dataset.manifest)) {
    [fault.textContent, fault.hidden, picker.value] = [form.dataset.unpacked, false, ""];
    files.clear();
    return show();
  }
  button.disabled = fault.hidden = true;
  for (const [path, file] of files) {
    chosen.textContent = `Sending ${path}. Keep this page open (${files.size} to go).`;
    try {
      await send(path, file);
    } catch (error) {
      fault.textContent = `${path} was not sent. ${error instanceof TypeError ? "Connect cannot be reached." : error.message}`;
      button.disabled = fault.hidden = false;
      return show();
    }
    files.delete(path);
    document.body.dispatchEvent(new Event("sent"));
  }
  location.assign(location.pathname);
});
