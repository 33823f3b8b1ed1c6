// Sends the chosen files, end to end, in small pieces, so that neither the browser nor Connect holds them whole.
const [form, picker, chosen, fault, sending, starting, stop] =
  ["rehearse", "picker", "chosen", "fault", "sending", "starting", "stop"].map(id => document.getElementById(id));
const [bar, invitation] = [sending.querySelector("progress"), chosen.textContent];
const headers = {"X-CSRFToken": form.elements.csrfmiddlewaretoken.value};
const TRIES = 4;
let cancelled = false;

function show() {
  const [first, ...others] = picker.files;
  chosen.textContent = first ? first.name + (others.length ? ` and ${others.length} more` : "") : invitation;
}

async function answerTo(request) {
  const response = await request;
  if (response.status === 413) throw new Error("A proxy in front of Connect refuses requests of 4 MB. Raise its limit.");
  if (response.headers.get("Content-Type") !== "application/json") {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const said = page.querySelector("#rehearse :is(.fault, .notice.bad:not([hidden]))");
    throw new Error(said?.textContent ?? "The upload failed. Reload the page and try again.");
  }
  const answer = await response.json();
  if (answer.refused) throw new Error(answer.refused);
  return answer;
}

async function sendPiece(url, body) {
  for (let tries = 1; ; tries++) {
    try {
      return await answerTo(fetch(url, {method: "POST", headers, body}));
    } catch (error) {
      if (!(error instanceof TypeError) || tries === TRIES) throw error;
      await new Promise(go => setTimeout(go, 1000 * tries));
    }
  }
}

// Unless all of it arrives, the rehearsal is deleted, and another can start.
async function upload(files) {
  const body = new FormData(form), whole = new Blob(files);
  body.set("listing", JSON.stringify(files.map(file => [file.name, file.size])));
  const urls = await answerTo(fetch(location.pathname, {method: "POST", body}));
  const discard = () => fetch(`${urls.delete}?quietly`, {method: "POST", headers, keepalive: true}).catch(() => {});
  let at = 0;
  addEventListener("pagehide", discard);
  try {
    for (bar.max = whole.size; at < whole.size && !cancelled; bar.value = at += urls.piece) {
      await sendPiece(`${urls.upload}?at=${at}`, whole.slice(at, at + urls.piece));
    }
  } finally {
    removeEventListener("pagehide", discard);
    if (cancelled || at < whole.size) await discard();
  }
  if (!cancelled) location.assign(urls.report);
}

// Unfold's own listener would write the file's name into the form's first text field, so it is kept from it.
picker.parentNode.addEventListener("change", event => {
  event.stopPropagation();
  show();
}, {capture: true});
stop.addEventListener("click", () => cancelled = true);
// The whole page takes a drop, or a near miss would open the file in place of Connect.
addEventListener("dragover", event => event.preventDefault());
addEventListener("drop", event => {
  event.preventDefault();
  picker.files = event.dataTransfer.files;
  show();
});
addEventListener("beforeunload", event => !sending.hidden && bar.value < bar.max && event.preventDefault());

form.addEventListener("submit", async event => {
  if (form.elements.source?.value === "history") return;
  event.preventDefault();
  [cancelled, bar.value, fault.hidden, sending.hidden, starting.hidden] = [false, 0, true, false, true];
  try {
    await upload([...picker.files]);
  } catch (error) {
    fault.textContent = error instanceof TypeError ? "Connect cannot be reached, or a file cannot be read. A folder is not a file: choose what is in it." : error.message;
    fault.hidden = false;
  }
  [sending.hidden, starting.hidden] = [true, false];
});
