// The Tune page. It keeps the samples, posts them with each action, and swaps in the answer.
const byId = (id) => document.getElementById(id);
const form = byId("tune");
const bench = byId("bench");

let samples = [];
let droppedMappings = []; // until the server has made drafts of them
let unanswered; // the action in progress, or the one that failed
let isApplying = false;
let pendingRun, pendingPreview, previewTimer, retryTimer;
const typedFormats = new Map(); // by field, until they are used

function showError(message) {
  byId("error").firstElementChild.textContent = message;
  byId("retry").hidden = !unanswered;
  byId("error").hidden = !message;
}

// post returns the HTML of the answer, or throws what the user should read.
async function post(path, body, signal) {
  const response = await fetch(new URL(path, location.origin), { method: "POST", body, signal }).catch(() => {
    throw new Error("the service did not answer, or a file has changed since it was added; try again, or add the file again");
  });
  if (response.ok) return response.text();
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.error ?? `the service answered with status ${response.status}`);
}

function formData(action, extra) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries(extra)) body.set(name, value);
  for (const draft of bench.querySelectorAll("[data-unsaved]")) body.append("unsaved", draft.dataset.name);
  body.set("action", action);
  body.set("open", bench.querySelector(".draft[open]")?.dataset.name ?? "");
  for (const file of samples) body.append("sample", file);
  for (const file of droppedMappings) body.append("dropped", file);
  return body;
}

function setBusy(action) {
  isApplying = action?.startsWith("apply ") ?? false;
  form.ariaBusy = action ? "true" : null;
  // What is typed meanwhile would be lost.
  for (const editor of bench.querySelectorAll("textarea")) editor.readOnly = Boolean(action);
}

async function run(wanted, extra = {}) {
  if (isApplying) return; // only Cancel cuts it short
  const action = (unanswered = unanswered === "choose" ? unanswered : wanted); // new samples need their mappings first
  clearTimeout(retryTimer);
  pendingRun?.abort();
  const { signal } = (pendingRun = new AbortController());
  const body = formData(action, extra);
  const focused = document.activeElement;
  setBusy(action);
  try {
    const size = [...body.values()].reduce((sum, value) => sum + (value.size ?? value.length), 0);
    if (size > Number(form.dataset.limit)) {
      droppedMappings = []; // they have no chip to remove them by
      throw new Error(form.dataset.tooLarge);
    }
    const html = await post("/tune/run", body, signal);
    if (signal.aborted) return;
    unanswered = undefined;
    showError("");
    swap(html, action, focused);
    setBusy();
    followUp();
  } catch (error) {
    if (!signal.aborted) fail(error.message);
  }
}

// fail ends an action that has no answer. If the samples have changed, the verdict is still that of the previous ones.
function fail(message) {
  if (unanswered === "choose" && byId("verdict")) markOutdated();
  showError(message);
  setBusy();
}

// followUp does what an answer asks for: it asks about a dropped mapping, or tries an apply again.
function followUp() {
  const retry = byId("plan")?.dataset.retry;
  if (retry) retryTimer = setTimeout(run, 2000, retry);
  if (byId("question") && confirm(byId("question").textContent)) run("choose", { replace: "yes" });
  else droppedMappings = [];
}

// cancel runs again after an apply, to show whether that has gone through.
function cancel() {
  pendingRun?.abort();
  if (byId("plan") && unanswered !== "choose") {
    setBusy();
    run("run");
  } else {
    fail("cancelled");
  }
}

// swap replaces the bench, and keeps the user's place in it.
function swap(html, action, focused) {
  cancelPreview();
  const scrolled = [...bench.querySelectorAll("[data-scroll]")].map(({ id, scrollTop }) => ({ id, scrollTop }));
  const hadFocus = bench.contains(focused);
  const [field, filter] = [byId("format")?.dataset.field, byId("field-filter")?.value];
  bench.innerHTML = html;
  bench.removeAttribute("data-outdated");
  form.elements.field.value = ""; // it only says where to start
  if (byId("done") && action !== "accept-all") typedFormats.delete(field);
  for (const typed of typedFormats.keys()) {
    const [name] = typed.split(" ");
    if (!byId(`mapping-${name}`) || action === `discard ${name}` || action === `reopen ${name}`) typedFormats.delete(typed);
  }
  restoreTypedFormat();
  filterFields(filter);
  for (const { id, scrollTop } of scrolled) byId(id)?.scrollTo({ top: scrollTop });
  revealChosen();
  byId("announcement").textContent = [byId("done"), byId("verdict")].map((node) => node?.textContent ?? "").join(" ");

  const editor = bench.querySelector(".draft[open] textarea[data-line]");
  if (editor && (action !== "run" || editor.ariaInvalid)) showLine(editor, Number(editor.dataset.line));
  if (!hadFocus) return;
  const successor = byId({ show: "chosen", pick: "format" }[action.split(" ")[0]] ?? focused.id);
  const target = (editor?.ariaInvalid && editor) || (focused.id === "cancel-plan" && successor) || byId("plan") || successor || byId("chosen") || byId("verdict");
  target?.focus();
  if (target === successor && focused.selectionStart != null && !target.ariaInvalid) {
    target.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
}

function restoreTypedFormat() {
  const input = byId("format");
  if (!typedFormats.has(input?.dataset.field)) return;
  input.value = typedFormats.get(input.dataset.field);
  if (input.value === input.defaultValue) typedFormats.delete(input.dataset.field);
  preview(input);
}

function typeFormat(input) {
  if (input.value === input.defaultValue) typedFormats.delete(input.dataset.field);
  else typedFormats.set(input.dataset.field, input.value);
  cancelPreview();
  previewTimer = setTimeout(preview, 80, input);
  byId("plan")?.setAttribute("data-typed-since", "yes");
}

// mayIgnoreTypedFormats asks before a mapping is taken without the formats that were typed for it.
function mayIgnoreTypedFormats(name) {
  const unused = [...typedFormats].filter(([field]) => field.startsWith(`${name} `));
  const lines = unused.map(([field, format]) => `${field.slice(name.length + 1)}: ${format}\n`);
  return !unused.length || confirm(`You have tried a format, and not used it:\n${lines.join("")}Go on without it?`);
}

function filterFields(text = "") {
  if (!byId("field-filter")) return;
  byId("field-filter").value = text;
  for (const row of byId("field-list").querySelectorAll("tbody tr")) {
    row.hidden = !row.textContent.toLowerCase().includes(text.trim().toLowerCase());
  }
}

// markOutdated takes back all that was said about the previous samples, or the previous text of a mapping.
function markOutdated() {
  clearTimeout(retryTimer);
  byId("plan")?.remove();
  byId("done")?.remove();
  bench.toggleAttribute("data-outdated", true);
  Object.assign(byId("verdict"), { className: "hint", textContent: "Out of date" });
}

// revealChosen scrolls the list of findings, and not the page.
function revealChosen() {
  const [list, chosen] = [byId("findings"), byId("chosen")];
  if (!chosen) return;
  const [outer, inner] = [list.getBoundingClientRect(), chosen.getBoundingClientRect()];
  list.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
}

function showLine(editor, number) {
  const lines = editor.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
  editor.setSelectionRange(start, start + (lines[number - 1]?.length ?? 0));
  const lineHeight = parseFloat(getComputedStyle(editor).lineHeight);
  editor.scrollTop = (number - Math.ceil(editor.clientHeight / lineHeight / 2)) * lineHeight;
}

function cancelPreview() {
  clearTimeout(previewTimer);
  pendingPreview?.abort();
}

async function preview(input) {
  const { signal } = (pendingPreview = new AbortController());
  try {
    const html = await post("/tune/preview", new URLSearchParams({ format: input.value, probe: input.dataset.probe }), signal);
    if (!signal.aborted) byId("preview").innerHTML = html;
  } catch (error) {
    if (!signal.aborted) byId("preview").textContent = `No preview: ${error.message}`;
  }
}

function add(files) {
  const all = [...samples];
  for (const file of files) {
    const same = all.findIndex(({ name }) => name === file.name);
    if (/\.ya?ml$/i.test(file.name)) {
      droppedMappings = [...droppedMappings.filter(({ name }) => name !== file.name), file];
    } else if (same < 0) {
      all.push(file);
    } else if (samples.includes(all[same]) && confirm(`Replace the sample ${file.name}? Cancel keeps both.`)) {
      all[same] = file;
    } else {
      all.push(numbered(file, all));
    }
  }
  setSamples(all);
}

// numbered gives a file a name that none of the others has.
function numbered(file, others) {
  for (let n = 2; ; n++) {
    const name = file.name.replace(/(\.[^.]*)?$/, ` (${n})$1`);
    if (!others.some((other) => other.name === name)) return new File([file], name);
  }
}

function setSamples(files) {
  if (isApplying) return;
  samples = files;
  byId("chips").replaceChildren(...samples.map(chip));
  byId("clear").hidden = samples.length < 2;
  run("choose");
}

function chip(file) {
  const item = document.createElement("li");
  const remove = Object.assign(document.createElement("button"), { type: "button", textContent: "×", ariaLabel: `Remove ${file.name}` });
  remove.addEventListener("click", () => {
    byId("browse").focus();
    setSamples(samples.filter((other) => other !== file));
  });
  item.append(file.name, remove);
  return item;
}

function download(draft) {
  if (!mayIgnoreTypedFormats(draft.dataset.name)) return;
  const text = draft.querySelector("textarea").value;
  const name = text.match(/^name: *["']?(\w+)/m)?.[1] ?? draft.dataset.name; // it may have been edited since the last run
  const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.yaml` }).click();
  draft.removeAttribute("data-unsaved");
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

byId("browse").addEventListener("click", () => byId("files").click());
byId("retry").addEventListener("click", () => run(unanswered ?? "run"));
byId("clear").addEventListener("click", () => {
  byId("browse").focus();
  setSamples([]);
});
byId("files").addEventListener("change", ({ target }) => {
  add([...target.files]);
  target.value = "";
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dropping");
});
document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || form.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  form.classList.remove("dropping");
  if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    showError("drop the files, and not their folder");
  } else if (!isApplying) {
    add([...event.dataTransfer.files]);
  }
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { value = "run", dataset } = event.submitter ?? {};
  const [action, name] = value.split(" ");
  // A format may be typed while the plan is shown.
  const takesMapping = action === "plan" || (action === "apply" && byId("plan").dataset.typedSince);
  if (takesMapping && !mayIgnoreTypedFormats(name)) return;
  if (!dataset?.confirm || confirm(dataset.confirm)) run(value);
});
form.addEventListener("change", ({ target }) => target.dataset.action && run(target.dataset.action));
form.addEventListener("click", ({ target }) => {
  if (target.matches("[data-download]")) download(target.closest(".draft"));
  else if (target.matches("[data-cancel]")) cancel();
  else if (target.id === "try") typeFormat(Object.assign(byId("format"), { value: target.dataset.format }));
});
form.addEventListener("input", ({ target }) => {
  if (target.id === "format") {
    typeFormat(target);
  } else if (target.id === "field-filter") {
    filterFields(target.value);
  } else if (target.name === "mapping") {
    target.closest(".draft").toggleAttribute("data-unsaved", true);
    markOutdated();
  }
});
form.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const item = target.closest("#findings li");
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    run("run");
  } else if (key === "Enter" && target.id === "format") {
    byId("use-format").click();
  } else if (item && (key === "ArrowDown" || key === "ArrowUp")) {
    const buttons = [...byId("findings").querySelectorAll("button")];
    buttons[buttons.indexOf(target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
  } else {
    return;
  }
  event.preventDefault();
});

addEventListener("beforeunload", (event) => {
  if (typedFormats.size || bench.querySelector("[data-unsaved]")) event.preventDefault();
});

if (form.elements.stored.value || form.elements.rejects.value) run("choose");
