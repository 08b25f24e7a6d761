"""An empty Word file with the few styles that a redline of another format needs."""

from functools import cache
from io import BytesIO

from manli.documents.word.names import W

_USED = ("Normal", "Default", "TableNormal", "NoList", "Heading", "List", "Macro")


@cache
def blank_file() -> bytes:
    """python-docx's template, without its author, its picture and most of its many styles."""
    import docx

    file = docx.Document()
    for owner in (file.part, file.part.package):
        for key, link in list(owner.rels.items()):
            if link.reltype.endswith(("stylesWithEffects", "thumbnail", "customXml")):
                del owner.rels[key]
    styles = file.styles.element
    for style in list(styles.iterchildren(f"{W}style", f"{W}latentStyles")):
        if not style.get(f"{W}styleId", "").startswith(_USED):
            styles.remove(style)
    file.core_properties.author = file.core_properties.comments = ""
    file.save(blank := BytesIO())
    return blank.getvalue()
