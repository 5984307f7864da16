"""The Bot API's methods that the bot uses, with Telegram's limits and errors."""

import re
import secrets
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from napsi_cli.standin import files
from napsi_cli.standin.errors import bad_request, forbidden
from napsi_cli.standin.files import Attachment, File
from napsi_cli.standin.messages import Chat, Message
from napsi_cli.standin.params import Params, Upload, caption_of, decoded, keyboard_of, text_of
from napsi_cli.standin.rates import Rates
from napsi_cli.standin.telegram import BOT, MAX_ALBUM, PRESS_ANSWER_SECONDS, Action, Deletion, Telegram, new_album_id
from napsi_cli.standin.text import Entities
from napsi_cli.standin.updates import MAX_BATCH, Update

MAX_ANSWER = 200
MAX_COMMANDS = 100
MAX_COMMAND_DESCRIPTION = 256
DELETABLE_SECONDS = 48 * 3600
NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly the same as a current "
    "content and reply markup of the message"
)

Json = dict[str, Any]


class Methods:
    def __init__(self, telegram: Telegram, rates: Rates) -> None:
        self.telegram = telegram
        self.rates = rates
        self.links: dict[str, File] = {}
        self.by_name: dict[str, Callable[[Params], Any]] = {
            "answerCallbackQuery": self.answer_callback_query,
            "deleteMessage": self.delete_message,
            "deleteWebhook": self.delete_webhook,
            "editMessageCaption": self.edit_caption,
            "editMessageMedia": self.edit_media,
            "editMessageReplyMarkup": self.edit_keyboard,
            "editMessageText": self.edit_text,
            "getFile": self.get_file,
            "getMe": lambda _: BOT.to_json(),
            "getUpdates": self.get_updates,
            "sendChatAction": self.send_chat_action,
            "sendDocument": lambda params: self._send_file(params, "document"),
            "sendMediaGroup": self.send_album,
            "sendMessage": lambda params: self._send(params, *text_of(params)),
            "sendPhoto": lambda params: self._send_file(params, "photo"),
            "setMyCommands": self.set_commands,
        }

    async def get_updates(self, params: Params) -> list[Update]:
        updates = self.telegram.updates
        updates.allowed = decoded(params, "allowed_updates", updates.allowed)
        return await updates.poll(
            decoded(params, "offset", 0), decoded(params, "limit", MAX_BATCH), decoded(params, "timeout", 0)
        )

    def delete_webhook(self, params: Params) -> bool:
        if decoded(params, "drop_pending_updates"):
            self.telegram.updates.clear()
        return True

    def set_commands(self, params: Params) -> bool:
        commands = {entry["command"]: entry["description"] for entry in decoded(params, "commands", [])}
        if len(commands) > MAX_COMMANDS:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        if not all(re.fullmatch(r"[a-z0-9_]{1,32}", command) for command in commands):
            raise bad_request("BOT_COMMAND_INVALID")
        if not all(0 < len(description) <= MAX_COMMAND_DESCRIPTION for description in commands.values()):
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        self.telegram.commands = commands
        return True

    def get_file(self, params: Params) -> Json:
        if not (file := self.telegram.files.get(params.get("file_id", ""))):
            raise bad_request("invalid file_id")
        if len(file.data) > files.MAX_DOWNLOAD_BYTES:
            raise bad_request("file is too big")
        path = f"files/{secrets.token_hex(8)}"
        self.links[path] = file
        return file.reference | {"file_path": path}

    def answer_callback_query(self, params: Params) -> bool:
        if len(text := params.get("text", "")) > MAX_ANSWER:
            raise bad_request("MESSAGE_TOO_LONG")
        press = self.telegram.presses.pop(str(params.get("callback_query_id")), None)
        if not press or time.monotonic() - press.at > PRESS_ANSWER_SECONDS:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        if not press.answer.cancelled():
            press.answer.set_result(text)
        return True

    def send_chat_action(self, params: Params) -> bool:
        self.telegram.publish(Action(self._chat(params), params.get("action", "")))
        return True

    def send_album(self, params: Params) -> list[Json]:
        items = [self._media(params, media) for media in decoded(params, "media", [])]
        if not 2 <= len(items) <= MAX_ALBUM:
            raise bad_request("wrong number of messages to send as an album")
        if len({attachment.kind for _, _, attachment in items}) > 1:
            raise bad_request("document can't be mixed with other media types")
        album = new_album_id()
        return self._publish(*(replace(self._message(params, *item), album=album) for item in items))

    def edit_text(self, params: Params) -> Json:
        message = self._own_message(params)
        if message.attachment:
            raise bad_request("there is no text in the message to edit")
        return self._edit(params, message, *text_of(params), None)

    def edit_caption(self, params: Params) -> Json:
        message = self._own_message(params)
        if not message.attachment:
            raise bad_request("there is no caption in the message to edit")
        return self._edit(params, message, *caption_of(params), message.attachment)

    def edit_media(self, params: Params) -> Json:
        return self._edit(params, self._own_message(params), *self._media(params, decoded(params, "media", {})))

    def edit_keyboard(self, params: Params) -> Json:
        message = self._own_message(params)
        return self._edit(params, message, message.text, message.entities, message.attachment)

    def delete_message(self, params: Params) -> bool:
        chat = self._chat(params)
        if not (message := chat.messages.get(decoded(params, "message_id"))):
            raise bad_request("message to delete not found")
        if time.time() - message.sent_at > DELETABLE_SECONDS:
            raise bad_request("message can't be deleted")
        self.telegram.publish(Deletion(chat, message.id))
        return True

    def _send_file(self, params: Params, kind: str) -> Json:
        return self._send(params, *caption_of(params), self._attachment(kind, params.get(kind)))

    def _send(self, params: Params, text: str, entities: Entities, attachment: Attachment | None = None) -> Json:
        return self._publish(self._message(params, text, entities, attachment))[0]

    def _message(self, params: Params, text: str, entities: Entities, attachment: Attachment | None) -> Message:
        chat = self._chat(params)
        return Message(
            next(self.telegram.message_ids),
            chat,
            BOT,
            text,
            entities,
            attachment,
            keyboard_of(params),
            reply_to=_replied_to(chat, params),
            protected=bool(decoded(params, "protect_content")),
        )

    def _edit(self, params: Params, old: Message, text: str, entities: Entities, attachment: Attachment | None) -> Json:
        keyboard = keyboard_of(params)
        new = replace(old, text=text, entities=entities, attachment=attachment, keyboard=keyboard)
        if new == old:
            raise bad_request(NOT_MODIFIED)
        return self._publish(replace(new, edited_at=time.time()))[0]

    def _publish(self, *messages: Message) -> list[Json]:
        self.rates.spend(messages[0].chat)
        for message in messages:
            self.telegram.publish(message)
        return [message.to_json() for message in messages]

    def _chat(self, params: Params) -> Chat:
        if not (chat := self.telegram.chats.get(decoded(params, "chat_id"))):
            raise bad_request("chat not found")
        if chat.blocked:
            raise forbidden("bot was blocked by the user")
        return chat

    def _own_message(self, params: Params) -> Message:
        if not (message := self._chat(params).messages.get(decoded(params, "message_id"))):
            raise bad_request("message to edit not found")
        if message.sender != BOT:
            raise bad_request("message can't be edited")
        return message

    def _media(self, params: Params, media: Params) -> tuple[str, Entities, Attachment]:
        source = media.get("media", "")
        source = params.get(source.removeprefix("attach://")) if source.startswith("attach://") else source
        return *caption_of(media), self._attachment(media.get("type", ""), source)

    def _attachment(self, kind: str, source: Upload | str | None) -> Attachment:
        """An upload, or a file that Telegram already has under this id."""
        if source is None or kind not in ("photo", "document"):
            raise bad_request(f"there is no {kind} in the request")
        file = source if isinstance(source, Upload) else self.telegram.files.get(source)
        if not file:
            raise bad_request("wrong file identifier/HTTP URL specified")
        return files.uploaded_photo(file.data) if kind == "photo" else files.uploaded_document(file.data, file.name)


def _replied_to(chat: Chat, params: Params) -> int | None:
    if not (reply := decoded(params, "reply_parameters")):
        return None
    if original := chat.messages.get(reply["message_id"]):
        return original.id
    if reply.get("allow_sending_without_reply"):
        return None
    raise bad_request("message to be replied not found")
