"""What a client sends for a command or a form."""


class User(int):
    """An id that is picked for an option, rather than typed."""


class Channel(int):
    pass


class Role(int):
    pass


_TYPES = {str: 3, int: 4, bool: 5, User: 6, Channel: 7, Role: 8, float: 10}


def command_data(name, options, focused=None):
    typed = [
        {"name": key, "type": _TYPES[type(value)]}
        | {"value": str(value) if isinstance(value, User | Channel | Role) else value}
        | ({"focused": True} if key == focused else {})
        for key, value in options.items()
    ]
    name, *subcommands = name.split()
    for depth, subcommand in enumerate(reversed(subcommands)):
        typed = [{"name": subcommand, "type": 2 if depth else 1, "options": typed}]
    return {"id": "1", "name": name, "type": 1, "options": typed}


def form_data(form, answers):
    """A field with no answer keeps the text that it came with."""
    unused = dict(answers)

    def filled(part):
        if "components" in part:
            return {"type": part["type"], "components": list(map(filled, part["components"]))}
        if "component" in part:
            return {"type": part["type"], "component": filled(part["component"])}
        value = unused.pop(part["custom_id"], part.get("value") or "")
        answer = {"values" if isinstance(value, list) else "value": value}
        return {"type": part["type"], "custom_id": part["custom_id"], **answer}

    data = {"custom_id": form["custom_id"], "components": list(map(filled, form["components"]))}
    assert not unused, f"The form has no such fields: {list(unused)}"
    return data
