"""Loading a template, and changing its items."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from pdpsim.formats import files, tem
from pdpsim.model.errors import PdpError
from pdpsim.model.template import MAX_SIDE, Item, Template
from pdpsim.model.values import full_name, to_integer, to_number
from pdpsim.programs import all_variable_names
from pdpsim.simulation import screen
from pdpsim.simulation.document import Document


def load_template(document: Document, file: str | Path) -> Document:
    template = tem.read_template(files.existing(file), all_variable_names())
    if document.network.n_units:
        screen.check_fit(template, document.run)
    return document.edited("open template", template=template)


def template_items(document: Document, name: str) -> list[Item]:
    """The template's items that have this name."""
    items = _template(document).items
    name = full_name(name, dict.fromkeys(item.name for item in items), "an item of the template")
    return [item for item in items if item.name == name]


def _template(document: Document) -> Template:
    if document.template is None:
        raise PdpError("no template is loaded")
    return document.template


def set_item_option(document: Document, name: str, option: str, value: float) -> Document:
    """Change the level, digits or scale of the template's items with this name."""
    template, named = _template(document), template_items(document, name)
    match full_name(option, ("level", "digits", "scale"), "an option"):
        case "level":
            change = partial(replace, level=to_integer(value, "a level"))
        case "digits":
            change = partial(replace, digits=to_integer(value, "a width", -MAX_SIDE, MAX_SIDE))
        case _:
            change = partial(replace, scale=to_number(value, "a scale"))
    items = tuple(change(item) if item in named else item for item in template.items)
    return document.edited("display option", template=replace(template, items=items))
