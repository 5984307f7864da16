import { drawMessage, element } from "./message.js";

const IDLE = "local chat";
const NOTICE_MS = 5000;
const $ = (id) => document.getElementById(id);

const chats = new Map(); // By the person's id.
let current;
let attached = [];
let toastTimer, statusTimer;

async function post(chat, what, form = new FormData()) {
  try {
    toast(await (await fetch(`/people/${chat.id}/${what}`, { method: "POST", body: form })).text());
  } catch {
    toast("The bot is not running.");
  }
}

function formOf(fields) {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  return form;
}

function say(chat, text) {
  chat.panel.scrollTop = 0;
  return post(chat, "send", formOf({ text }));
}

function toast(text) {
  Object.assign($("toast"), { textContent: text, hidden: !text });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").hidden = true), NOTICE_MS);
}

function showStatus(text, briefly = false) {
  $("status").textContent = text;
  clearTimeout(statusTimer);
  if (briefly) statusTimer = setTimeout(showStatus, NOTICE_MS, IDLE);
}

function select(chosen) {
  current = chosen;
  for (const chat of chats.values()) {
    chat.panel.hidden = chat !== chosen;
    chat.tab.setAttribute("aria-selected", chat === chosen);
  }
  chosen.tab.classList.remove("unread");
}

function openChat(person, other, bot) {
  const panel = $("chat").content.firstElementChild.cloneNode(true);
  const chat = { id: person.id, panel, messages: panel.querySelector(".messages") };
  chat.tab = element("button", { role: "tab", onclick: () => select(chat) }, person.first_name);
  chat.app = {
    otherName: other.first_name,
    say: (text) => say(chat, text),
    press: (message, data) => post(chat, "press", formOf({ message, data })),
    isDeepLink: (url) => url.startsWith(`https://t.me/${bot.username}?start=`),
    openAsOther(url) {
      select(chats.get(other.id));
      say(current, url);
    },
    enlarge(src) {
      $("viewer").firstElementChild.src = src;
      $("viewer").showModal();
    },
  };
  panel.querySelector(".intro button").onclick = () => say(chat, "/start");
  return chat;
}

const handlers = {
  hello({ bot, people }) {
    people.forEach((person, index) => chats.set(person.id, openChat(person, people[1 - index], bot)));
    $("people").replaceChildren(...[...chats.values()].map((chat) => chat.tab));
    $("chats").replaceChildren(...[...chats.values()].map((chat) => chat.panel));
    select(chats.get(current?.id ?? people[0].id));
    showStatus(IDLE);
  },
  message({ message }, chat) {
    const drawn = drawMessage(message, chat.app);
    if ($(drawn.id)) $(drawn.id).replaceWith(drawn);
    else chat.messages.append(drawn);
    if (chat !== current) chat.tab.classList.add("unread");
    else if (message.from.is_bot) showStatus(IDLE);
  },
  action(_, chat) {
    if (chat === current) showStatus("working…", true);
  },
};

const events = new EventSource("/events");
events.onmessage = ({ data }) => {
  const event = JSON.parse(data);
  handlers[event.type](event, chats.get(event.chat));
};
events.onerror = () => showStatus("not running");

function setAttached(files) {
  attached = files;
  const previews = files.map((file) => {
    const picture = element("img", { src: URL.createObjectURL(file), alt: "" });
    picture.onload = () => URL.revokeObjectURL(picture.src);
    picture.onerror = () => picture.replaceWith(file.name);
    const onclick = () => setAttached(attached.filter((other) => other !== file));
    return element("button", { type: "button", title: `Remove ${file.name}`, onclick }, picture);
  });
  $("previews").replaceChildren(...previews);
  $("tray").hidden = !files.length;
  $("text").placeholder = files.length ? "Caption, such as “left hand”, “right foot” or a date" : "Message";
  $("text").focus();
}

async function showMenu(typed) {
  const commands = Object.entries(await (await fetch("/commands")).json());
  const items = commands
    .filter(([name]) => `/${name}`.startsWith(typed))
    .map(([name, description]) => {
      const onclick = () => (($("text").value = ""), say(current, `/${name}`));
      return element("button", { role: "menuitem", onclick }, element("b", {}, `/${name}`), description);
    });
  if (typed && typed !== $("text").value) return; // Sent or changed meanwhile.
  $("menu").replaceChildren(...items);
  $("menu").hidden = !items.length;
}

$("composer").onsubmit = (event) => {
  event.preventDefault();
  const form = new FormData($("composer"));
  if (!attached.length && !$("text").value.trim()) return;
  for (const file of attached) form.append("file", file);
  $("text").value = "";
  $("menu").hidden = true;
  setAttached([]);
  current.panel.scrollTop = 0;
  post(current, "send", form);
};
$("text").oninput = ({ target }) => (target.value.startsWith("/") ? showMenu(target.value) : ($("menu").hidden = true));
$("show-menu").onclick = () => $("menu").hidden && showMenu("");
$("attach").onclick = () => $("picker").click();
$("picker").onchange = ({ target }) => {
  setAttached([...attached, ...target.files]);
  target.value = "";
};
$("sample").onclick = async () => {
  $("sample").disabled = true;
  await post(current, "sample");
  current.panel.scrollTop = 0;
  $("sample").disabled = false;
};
$("viewer").onclick = () => $("viewer").close();

document.onclick = () => ($("menu").hidden = true);
document.onkeydown = ({ key }) => void (key === "Escape" && ($("menu").hidden = true));
document.onpaste = ({ clipboardData }) => setAttached([...attached, ...clipboardData.files]);
document.ondragover = (event) => {
  event.preventDefault();
  $("drop-hint").hidden = false;
};
document.ondragleave = () => ($("drop-hint").hidden = true);
document.ondrop = (event) => {
  event.preventDefault();
  $("drop-hint").hidden = true;
  setAttached([...attached, ...event.dataTransfer.files]);
};
