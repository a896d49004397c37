"""What the prose round a formula says of it. A cue can only hold an alarm back or shape a guess."""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# "If" in other languages. The Portuguese and Italian word is also a pronoun, so it counts only with its "then".
_IF = (
    r"wenn|falls|si|se\b[^.]*\b(então|allora)|quando?|cuando|lorsque|если|якщо|jeśli|jeżeli|gdy|pokud|indien|eğer|jika"
)

# The relation is imposed by the display itself, whatever has been declared.
CONSTRAINT = _cue(r"subject\W+to|\bs\.\s?t\b|such that|\bif\b|\bwhen\b|\bfor\b|\bunless\b|\\forall|provided")
CONDITION = _cue(
    r"\b(if|iff|when|whenever|unless|provided|suppos\w+|assum\w+|subject to|s\.t|such that|constrain\w*|requir\w+"
    r"|setting|equat(e|ing)|solv\w+|satisf\w+|boundar\w+|hypothes\w+|assign\w*|classif(y|ies|ied)|allocat\w+|decide"
    r"|predict|choose|to zero|stationar\w+|conditions?|normali[sz]\w+|rule|at which|for which|vanish\w*|impos\w+"
    r"|optimum|extremum|at (the|a|an) (maxim|minim|solution|optim)\w*"
    rf"|{_IF}|пусть)\b|如果|若|假设|令|当|边界|なら|とき|仮定|境界|경우|가정|경계"
)
SPECIAL_CASE = _cue(
    rf"\b(if|when|whenever|suppos\w+|assum\w+|case|example|e\.g|instance|under|take|taking|say|{_IF})\b"
    r"|如果|若|假设|当|なら|とき|仮定|경우|가정"
)
WHERE = _cue(r"\b(where|(?-i:with)|here|in which|wobei|mit|où|avec|donde|con|onde|где)\b|其中|ここで|ただし|여기서")
DENIED = _cue(
    r"\b(wrong|incorrect\w*|mistak\w+|false|tempting|fallacy|misconception|erroneous\w*|disprove|counterexample"
    r"|(not|n't) (generally |always |in general )?(true|hold|valid|the case|correct|follow|write|have|conclude))\b"
)
VARIANT = _cue(
    r"\b(instead|alternativ\w+|redefin\w+|(some|other) (authors|books|texts|people)|convention\w*|variant|(un)?biased"
    r"|maximum.likelihood|MLE|replac\w+|up to|drop\w*|ignor\w+|omit\w*|discard\w*|regulari[sz]\w+|shrink\w*|rescal\w+"
    r"|normali[sz]\w+|generali[sz]\w+|(un)?weighted|quadratic|QDA|approximat\w+|abus\w+)\b"
)
_EQUAL = r"(?<!not )(?<!not be )(?<!far from )(?<!necessarily )\b(equal|same|identical|uniform)"
EQUAL_PRIORS = _cue(
    rf"({_EQUAL}|\b(flat|ignor\w+|without|no|neglect\w+))\W+(\w+\W+){{0,3}}(prior|probab|class siz|cost)"
    rf"|(prior|probabilitie)s?\W+(\w+\W+){{0,5}}({_EQUAL}|cancel|vanish|drop)|equi-?probable|\bbalanced|nearest|closest"
    r"|equally (likely|probable|common|frequent)|midpoint|half-?way|midway|fisher|for now"
    r"|maximum.likelihood (discriminant |allocation )?rule|\bML (discriminant |allocation )?rule"
    r"|[ée]gal|igual|gleich|равн|相等|相同|等しい|같"
)
EQUAL_SIZES = _cue(
    r"\b(equal|same)\W+(\w+\W+){0,2}(size|number|weight|prior)|balanced|unweighted|(mean|average) of the"
)
UNIT_LENGTH = _cue(r"unit (length|norm|vector)|orthonormal|normali[sz]ed|centred|centered|zero.mean|whiten|spher")
ROW_VECTORS = _cue(r"\brow\W+vectors|Zeilenvektor|行向量|行ベクトル|행 ?벡터")
COVARIANCE = _cue(r"[ck]ovari[aâ]n|scatter|dispersi|sums? of squares|streu|ковариац|协方差|散度矩阵|共分散|공분산")
CONSTANT = _cue(r"constant|independent of|not depend|free of")
INDICATOR = _cue(r"indicator|one-hot|1-of-|dummy|one-of-")
DIMENSION = _cue(r"[- ]*(dimension|variate|vector\b|(\w+ )?(features|measurements|variables|predictors|attributes))")
PRIORS = _cue(r"prior|probabilit|先验|事前|사전")
OVERALL = _cue(r"\b(grand|overall|total|global)\b")
UNEQUAL_PRIORS = _cue(r"\b(unequal|different|arbitrary|general) (class )?prior|priors? (\w+ )?(differ|are unequal)")
INTERCEPT = _cue(r"intercept|\bbias\b|offset|constant term|threshold")
DISTANCE = _cue(r"(mahalanobis distance|hotelling\S* statistic)$")
MIDPOINT = _cue(r"(the|their) mid-?point")
MIXTURE = _cue(r"mixture|marginal|unconditional|total probability")
STATISTIC = _cue(r"\b(trace|criterion|statistic)$")
PERCENT = _cue(r"(\s|~|\\,)*(\\?[%％]|per ?cent|pour ?cent|prozent|por ?cien?to|процент)")
LIKELIHOOD = _cue(r"likelihood")
MAXIMISED = _cue(r"maximi[sz]")

_END = re.compile(r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!s\.t\.)[*_}]*\s|[。\f]|\\item\b|\n\s*[-*] |\n#[^\n]*\n")
_CLAUSE = re.compile(r"[.;,:]|\b(?:and|while|but|of|for|to|from|in|on|by|along|with|that|which|whose|where|is|has)\b")
_COPULA = _cue(r"\s*,?\s*(?:(?:is|are|be|denotes?|represents?|stands? for|for|being)\b|[为是は는은])")


def last_sentence(prose: str) -> tuple[str, bool]:
    """The last sentence, even if it has just ended; and whether it starts within this prose."""
    parts = _END.split(prose.rstrip().rstrip(".。"))
    return parts[-1], len(parts) > 1


def first_sentence(prose: str) -> str:
    return _END.split(prose, maxsplit=1)[0]


def introduces(before: str, after: str) -> bool:
    """Whether the name between these two pieces of prose is said to be arbitrary, as in "let A be any matrix"."""
    return bool(re.search(r"\b[Ll]et\s*$", before[-20:]) and re.match(r"\s*be (any|an arbitrary)\b", after))


def description(before: str, after: str) -> str:
    """The words that say what the name between these two pieces of prose is."""
    head = re.sub(r"\s+(is|are|be|as|by|is given by|is defined as)\W*$", "", last_sentence(before)[0])
    copula = _COPULA.match(after)
    tail = _CLAUSE.split(after[copula.end() :], maxsplit=1)[0] if copula else ""
    return " ".join([*_CLAUSE.split(head)[-1].split()[-5:], *tail.split()[:8]]).lower()
