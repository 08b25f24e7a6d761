"""An equation on one line, with brackets wherever its layout grouped things."""

from manli.documents.marks import END, STRUCK, grouped, script
from manli.documents.word.names import REMOVED, Element, M, W, local


def linear(element: Element) -> str:
    name = local(element)
    if element.tag in REMOVED or name.endswith("Pr"):
        return ""
    if name == "t":
        return element.text or ""

    def part(tag: str) -> str:
        return "".join(map(linear, element.iterchildren(M + tag)))

    def setting(tag: str, default: str) -> str:
        found = element.find(f"{M}{name}Pr/{M}{tag}")
        return default if found is None else found.get(f"{M}val", "")

    def listed(tag: str, separator: str) -> str:
        return separator.join(map(linear, element.iterchildren(M + tag)))

    def scripts() -> str:
        return script(part("sub"), False) + script(part("sup"), True)

    match name if element.tag.startswith(M) else "":
        case "f":
            bar = "¦" if setting("type", "") == "noBar" else "/"
            return f"{grouped(part('num'))}{bar}{grouped(part('den'))}"
        case "sSup" | "sSub" | "sSubSup":
            return grouped(part("e")) + scripts()
        case "sPre":
            return scripts() + grouped(part("e"))
        case "rad":
            return f"{script(part('deg'), True)}√({part('e')})"
        case "nary":
            return f"{setting('chr', '∫')}{scripts()}({part('e')})"
        case "d":
            return (
                setting("begChr", "(")
                + listed("e", setting("sepChr", "|"))
                + setting("endChr", ")")
            )
        case "func":
            return f"{part('fName')} {grouped(part('e'))}"
        case "limLow" | "limUpp":
            return part("e") + script(part("lim"), name == "limUpp")
        case "acc" | "groupChr":
            return grouped(part("e")) + setting("chr", "\u0302" if name == "acc" else "⏟")
        case "bar":
            return grouped(part("e")) + ("\u0305" if setting("pos", "") == "top" else "\u0332")
        case "m":
            return f"[{listed('mr', '; ')}]"
        case "mr" | "eqArr":
            return listed("e", ", " if name == "mr" else "; ")
        case "oMathPara":
            return listed("oMath", "\n")
        case "r" if element.find(f"{W}rPr/{W}strike") is not None:
            return STRUCK + "".join(map(linear, element)) + END
    return "".join(map(linear, element))
