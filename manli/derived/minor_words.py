"""Articles, prepositions and conjunctions: words that aligners attach to a neighbouring noun.

A label seldom starts or ends with one. A text's language is often unknown, so the lists are used
together. A word that means more in another language is told apart by its links.
"""

_BY_LANGUAGE = {
    "ca": "el la els les un una de del dels al als pel pels per amb en i l' d'",
    "cs, pl, sk, sl": "a i o u v ve w we s se z ze k ke do na od po pod pro przez za dla oraz",
    "da, no, sv": "en et ett den det de af av i på til till for för fra från med om og och",
    "de": """der die das des dem den ein eine einer eines einem einen am im vom zum zur beim ins
        ans an auf aus bei durch für gegen in mit nach über um unter von vor zu und oder""",
    "el": "ο η το οι τα του της των τον την τη τους τις στο στη στην στον στα σε από για με και",
    "en": "the a an of in on at to for from by with about into as and or 's",
    "es": "el la los las lo un una unos unas de del a al en con por para sobre desde entre y e o",
    "fr": """le la les un une des du de à au aux en dans par pour sur avec chez et ou l' d'""",
    "hu": "a az egy és",
    "it": """il lo la i gli le un uno una di a ad da in con su per tra fra e ed o
        del dello della dei degli delle al allo alla ai agli alle dal dallo dalla dai dagli dalle
        nel nello nella nei negli nelle sul sullo sulla sui sugli sulle col
        l' un' d' dell' all' dall' nell' sull' l d dell all dall nell sull""",
    "nl": "de het een van in op aan te voor door met bij naar uit over om tot en of",
    "pt": """o a os as um uma de do da dos das em no na nos nas num numa ao aos à às por pelo pela
        pelos pelas para com sobre e ou""",
    "ro": "un o unui unei al a ai ale lui de din la în pe cu pentru și",
    "bg, ru, uk": "в во на с со к ко у о об от из за по для до при и і й з із та від",
    "ar": "في من إلى على عن مع و ب ل",
    "ja, zh": "の は が を に で と へ 的 在 和",
}
_WORDS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())


def is_minor(word: str) -> bool:
    return word.lower().replace("’", "'") in _WORDS
