"""Checks calls and their results against the Bot API's published description, botapi.json."""

import json

from napsi_cli.local_chat.standin.params import Upload

SCALARS = {"String": str, "Integer": int, "Float": (int, float), "Boolean": bool, "InputFile": Upload}


class Spec:
    def __init__(self, path):
        description = json.loads(path.read_text(encoding="utf-8"))
        self.methods, self.types = description["methods"], description["types"]

    def problems(self, call):
        """What the description forbids in the bot's request or the stand-in's result."""
        if not (method := self.methods.get(call.method)):
            return [f"{call.method} is no Bot API method"]
        fields = method.get("fields", [])
        structured = {field["name"] for field in fields if "String" not in field["types"]}
        attached = f"{call.params.get('media', '')}"
        params = {
            name: json.loads(value) if name in structured and isinstance(value, str) else value
            for name, value in call.params.items()
            if f'"attach://{name}"' not in attached
        }
        problems = self._in_fields(params, fields, call.method)
        if not call.refusal:
            problems += self._in_value(call.result, method["returns"], f"the result of {call.method}")
        return problems

    def _in_fields(self, value, fields, where):
        known = {field["name"]: field for field in fields}
        problems = [f"{where} has no field {name}" for name in value.keys() - known]
        for name, field in known.items():
            if name in value:
                problems += self._in_value(value[name], field["types"], f"{where}.{name}")
            elif field["required"]:
                problems.append(f"{where} lacks {name}")
        return problems

    def _in_value(self, value, kinds, where):
        return min((self._in_kind(value, kind, where) for kind in kinds), key=len)

    def _in_kind(self, value, kind, where):
        if kind.startswith("Array of "):
            if isinstance(value, list):
                item_kind = kind.removeprefix("Array of ")
                return [problem for item in value for problem in self._in_kind(item, item_kind, where)]
        elif kind in SCALARS:
            if isinstance(value, SCALARS[kind]) and isinstance(value, bool) == (kind == "Boolean"):
                return []
        elif subtypes := self.types[kind].get("subtypes"):
            return self._in_value(value, subtypes, where)
        elif isinstance(value, dict):
            return self._in_fields(value, self.types[kind].get("fields", []), where)
        return [f"{where} is no {kind}"]
