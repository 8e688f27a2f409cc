// Conveniences only: every page works without this file.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const announce = (words) => { document.getElementById("announcer").textContent = words; };

function pasteBox(form) {
  const search = () => form.requestSubmit(form.querySelector("[name=fresh]"));
  const carriesFile = (event) => event.dataTransfer.types.includes("Files");
  const file = form.elements.file;
  form.elements.query.addEventListener("keydown", (event) => {
    const withModifier = event.ctrlKey || event.metaKey;
    if (event.key === "Enter" && withModifier) search();
  });
  file.addEventListener("change", () => file.files.length && search());
  // The whole page takes the drop, or a near miss would open the file in place of the page.
  document.addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    form.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => form.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    form.classList.remove("dropping");
    file.files = event.dataTransfer.files;
    search();
  });
  // After Back, a file that is still chosen would win over what is typed next.
  window.addEventListener("pageshow", () => { file.value = ""; });
  // Enter in a filter would press the search button, which drops the filters.
  for (const input of all(".filters input")) {
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      document.getElementById("apply").click();
    });
  }
}

// The clipboard API is missing on plain HTTP, as on many an intranet.
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  document.addEventListener("copy", (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  }, { once: true });
  if (!document.execCommand("copy")) throw new Error("not copied");
}

function copyButton(block) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy small", textContent: "Copy" });
  button.addEventListener("click", async () => {
    let text = all("pre", block).map((pre) => pre.textContent).join("\n").trimEnd();
    if (text.split("\n").every((line) => line.startsWith("$ "))) text = text.replace(/^\$ /gm, "");
    button.textContent = await copy(text).then(() => "Copied", () => "Failed");
    announce(button.textContent);
    setTimeout(() => { button.textContent = "Copy"; }, 1500);
  });
  block.append(button);
}

// Feedback is sent in the background, so that the results stay on the screen.
function feedback(form) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const body = new URLSearchParams({ helped: event.submitter.value, once: form.elements.once.value });
    const page = await fetch(form.action, { method: "POST", body }).then((reply) => reply.text(), () => "");
    const notice = new DOMParser().parseFromString(page, "text/html").querySelector(".notice");
    form.textContent = notice?.textContent ?? "That could not be recorded just now.";
    announce(form.textContent);
  });
}

// The keys act only while the focus is on an entry of the queue.
function reviewKeys(entry) {
  entry.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.key === "j") entry.nextElementSibling?.focus();
    if (event.key === "k") entry.previousElementSibling?.focus();
    all("[data-key]", entry).find((control) => control.dataset.key === event.key)?.click();
  });
}

function followAnchor() {
  const page = document.getElementById(location.hash.slice(1))?.closest(".parts a");
  if (page) location.replace(page.href + location.hash);
}

for (const pre of all(".markdown pre")) {
  const block = Object.assign(document.createElement("div"), { className: "code" });
  pre.replaceWith(block);
  block.append(pre);
}
all(".code").forEach(copyButton);
// Not every browser lets the keyboard reach a block that scrolls.
const sizes = new ResizeObserver((entries) => {
  for (const { target } of entries) if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
});
all("pre").forEach((pre) => sizes.observe(pre));
all("form.paste").forEach(pasteBox);
all("form.feedback").forEach(feedback);
all(".queue article").forEach(reviewKeys);
all(".keys").forEach((hint) => { hint.hidden = false; });
window.addEventListener("hashchange", followAnchor);
followAnchor();
