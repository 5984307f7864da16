// Draws one Bot API message. Text only ever goes into text nodes, so it can't become markup.

const LINK_OR_COMMAND = /(https?:\/\/\S+|(?<![\w/])\/[A-Za-z]\w*)/;

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

// `app` says what a click does: say, press, enlarge, isDeepLink and, for the other person, openAsOther.
export function drawMessage(message, app) {
  const text = message.text ?? message.caption;
  const quoted = message.reply_to_message;
  const time = new Date(message.date * 1000).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  const bubble = element(
    "div",
    { className: "bubble" },
    quoted && element("p", { className: "quote" }, quoted.text ?? quoted.caption ?? quoted.document?.file_name ?? "Photo"),
    message.photo && drawPhoto(message.photo.at(-1), app),
    message.document && drawDocument(message.document),
    text && element("p", { className: "text" }, ...drawText(text, app)),
    element("time", {}, message.edit_date ? `edited ${time}` : time),
  );
  const rows = (message.reply_markup?.inline_keyboard ?? []).map((row) =>
    element("div", { className: "keys" }, ...row.map((key) => drawKey(key, message, app))),
  );
  const className = message.from.is_bot ? "bot" : "own";
  return element("article", { id: `message-${message.message_id}`, className }, bubble, ...rows);
}

function drawPhoto({ file_id, width, height }, app) {
  const src = `/files/${file_id}`;
  return element("img", { className: "photo", alt: "Picture", src, width, height, onclick: () => app.enlarge(src) });
}

function drawDocument({ file_id, file_name, file_size }) {
  const size = element("small", {}, `${Math.ceil(file_size / 1000).toLocaleString()} kB · download`);
  return element("a", { className: "document", href: `/files/${file_id}`, download: file_name }, file_name, size);
}

function drawText(text, app) {
  return text.split(LINK_OR_COMMAND).flatMap((part, index) => {
    if (index % 2 === 0) return [part];
    if (!part.startsWith("/") && !app.isDeepLink(part)) {
      return [element("a", { href: part, target: "_blank", rel: "noreferrer" }, part)];
    }
    const link = element("a", { href: "#", onclick: () => (app.say(part), false) }, part);
    if (part.startsWith("/")) return [link];
    const onclick = () => app.openAsOther(part);
    return [link, element("button", { className: "open-as", onclick }, `Open as ${app.otherName}`)];
  });
}

function drawKey(key, message, app) {
  async function onclick({ currentTarget: button }) {
    button.disabled = true;
    await app.press(message.message_id, key.callback_data);
    button.disabled = false;
  }
  return element("button", { onclick }, key.text);
}
