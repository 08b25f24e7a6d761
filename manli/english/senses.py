"""Closed-class phrases by kind, in sets that mean the same.

The first phrase of a set names it. A phrase in several sets has several senses, the first of which
is its usual one. "be", "have" and "do" stand for all their forms.
"""

SENSES = {
    "modal": (
        "must, shall, have to, have got to, need to, needs to, needed to, required to, obliged to, "
        "obligated to, bound to, have an obligation to, have the obligation to, have a duty to, "
        "under an obligation to, undertake to, undertakes to",
        "may, can, allowed to, permitted to, entitled to, free to, authorized to, authorised to, "
        "have the right to, have a right to, have the option to, have permission to, "
        "reserve the right to, reserves the right to",
        "might, could, may",
        "able to, can, could, capable of, have the ability to",
        "should, ought to, ought, advised to, recommended to, encouraged to, supposed to",
        "will, going to",
        "would",
    ),
    "negation": (
        "not, no, never, neither, nor, none, non, without, nobody, no one, no - one, no-one, "
        "nothing, nowhere, in no event, in no case, in no way, under no circumstances, at no time, "
        "by no means, fail to, fails to, failed to, in the absence of",
        "no longer",
        "hardly, scarcely, barely",
        "must not, prohibited from, forbidden to, forbidden from, barred from, have no right to",
        "not able to, unable to, incapable of",
        "not must, need not, under no obligation to, have no obligation to",
    ),
    "quantifier": (
        "all, every, each, any, any and all, each and every, everyone, everybody, everything, "
        "anyone, anybody, anything, both",
        "most, the majority of, a majority of",
        "many, much, numerous, a lot of, lots of, plenty of, a large number of, a great deal of",
        "some, several, a few, a number of, a couple of, a little, someone, somebody, something",
        "few, a minority of",
        "only, solely, exclusively, merely, nothing but",
        "always, at all times, invariably",
        "usually, generally, typically, normally, ordinarily, in general, as a rule, in most cases",
        "often, frequently, commonly",
        "sometimes, occasionally, at times, from time to time, in some cases",
        "rarely, seldom, infrequently",
        "fully, completely, entirely, wholly, totally, in full",
        "mostly, mainly, largely, chiefly, primarily, predominantly",
        "partly, partially, in part, somewhat",
        "more",
        "less, fewer",
        "at least, no less than, not less than, no fewer than",
        "at most, no more than, not more than",
    ),
    "conjunction": (
        "and, &, as well as, along with, together with, in addition to, but also, plus",
        "or",
        "and/or, and / or",
        "but, yet, however, although, though, even though, whereas, nevertheless, nonetheless",
    ),
    "hedge": (
        "allegedly, reportedly, supposedly, purportedly, reputedly, alleged, purported, suspected, "
        "said to, alleged to, reported to, believed to, thought to, rumoured to, rumored to",
        "apparently, seemingly, seem to, seems to, seemed to, appear to, appears to, appeared to",
        "probably, likely, presumably, most likely",
        "possibly, perhaps, maybe, potentially, conceivably",
        "unlikely",
        "almost, nearly, virtually, practically",
        "approximately, roughly",
    ),
    "exception": (
        "if, provided that, providing that, as long as, so long as, on condition that, "
        "on the condition that, in the event that, in the event of, in the event, in case of, "
        "in case, assuming that, provided however that",
        "only if, only when, only where, only with",
        "if and only if",
        "even if, even when",
        "unless, unless and until, except if, except when, except where",
        "except, except for, excepting, excluding, exclusive of, other than, apart from, "
        "aside from, save for, barring, with the exception of, but not, not including",
        "subject to, conditional on, conditional upon, contingent on, contingent upon",
        "notwithstanding, despite, in spite of, regardless of, irrespective of",
    ),
    "order": (
        "before, prior to, ahead of, in advance of, earlier than, previous to",
        "after, subsequent to, later than, following",
        "no later than, not later than, on or before, at or before, by",
        "no earlier than, not earlier than, no sooner than, on or after, at or after",
        "until, till, up until, not until",
        "since, ever since",
        "during, throughout, in the course of, while, whilst",
        "earlier, previously, formerly, beforehand",
        "later, afterwards, afterward, subsequently, thereafter",
    ),
    "relation": (
        "in, inside, within, into, during",
        "at, in, on",
        "on, upon, onto, atop, on top of",
        "to, into, onto, toward, towards, until",
        "from, out of, off",
        "of, from",
        "for, on behalf of, in favour of, in favor of",
        "in order to, so as to, for the purpose of, to, for",
        "with",
        "via, through, by means of, by way of, by, with",
        "against, versus, vs, vs.",
        "above, over",
        "below, under, beneath, underneath",
        "outside, outside of, beyond",
        "between, among, amongst, amid, amidst",
        "near, close to, next to, beside, adjacent to, alongside",
        "behind",
        "in front of",
        "across, through, throughout, over, around",
        "about, regarding, concerning, with regard to, in regard to, with respect to, "
        "in respect of, in relation to, relating to, as to, on",
        "because, because of, due to, owing to, on account of, as a result of, "
        "due to the fact that, since, as",
        "therefore, thus, hence, consequently, as a result, so",
        "according to, in accordance with, pursuant to, in line with, as per, under",
        "including, such as, inclusive of, for example, for instance, e.g., like",
        "instead of, rather than, in place of, in lieu of",
        "when, whenever, once, as soon as, upon, if",
        "whether, whether or not, if",
        "unlike",
        "up",
        "down",
    ),
}

NEGATED_MODALS = {
    "must not": "must not", "shall not": "must not", "not may": "must not",
    "may not": "must not, might not", "can not": "must not, not able to",
    "could not": "not able to, must not", "ought not": "should not", "not should": "should not",
    "not will": "will not",
}  # fmt: skip
"""The senses of a denied modal, where they are not its own words. "not must" is "need not"."""
