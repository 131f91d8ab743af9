"""The relations of docs/relations.md in Universal Dependencies, found one token at a time."""

from collections import Counter

from spacy_keyness.terms.relations.grammar import LISTED, Is
from spacy_keyness.text.languages import negations

# The subtypes that matter. Any other label is as its type.
SUBTYPES = {
    "nsubj:pass": "nsubj:pass",
    "aux:pass": "aux:pass",
    "expl:pass": "aux:pass",
    "obl:agent": "agent",
    "obj:agent": "agent",
    "obl:arg": "iobj",
    "acl:relcl": "relcl",
    "nmod:poss": "poss",
    "det:poss": "poss",
    "compound:prt": "prt",
    "expl:pv": "reflexive",
    **dict.fromkeys(["nsubj:outer", "nsubj:caus", "expl:subj", "expl:impers"], "csubj"),
}
NOUNS, VERBS = ("NOUN", "PROPN"), ("VERB", "AUX")
CLASSES = (*NOUNS, "PRON", "NUM"), VERBS, ("ADJ", "ADV")


class Word:
    def __init__(self, lang, place, form, lemma, pos, tag, label):
        self.lang, self.place, self.lemma = lang, place, lemma.lower()
        self.is_word = any(character.isalnum() for character in form)
        self.pos, self.tag = (pos, tag) if self.is_word else ("", "")
        self.label = SUBTYPES.get(label, label.split(":")[0])
        if form.lower() in ("se", "s'") and pos == "PRON" and self.label in ("obj", "iobj", "expl"):
            self.label = "reflexive"
        self.is_neg = label in ("neg", "advmod:neg")
        if self.is_neg:
            self.label = "advmod"
        self.head, self.next, self.particle, self.children = self, None, None, []
        self.is_verb = self.pos in VERBS

    def kids(self, *labels):
        return [child for child in self.children if child.label in labels]

    def kid(self, *labels):
        return (self.kids(*labels) or [None])[-1]

    def among(self, trait):
        return self.is_word and self.lemma in LISTED[self.lang].get(trait, "").split()

    @property
    def name(self):
        return f"{self.lemma} {self.particle.lemma}" if self.particle else self.lemma

    @property
    def negates(self):
        is_listed = self.lemma in negations(self.lang) and self.pos not in NOUNS
        return self.is_word and (is_listed or self.is_neg)

    def hang(self, head, label):
        self.head.children.remove(self)
        self.head, self.label = head, label
        head.children = sorted([*head.children, self], key=lambda word: word.place)

    def join_particle(self):
        found = [child for child in self.kids("prt") if child.is_word]
        if not found and (self.is_verb or self.tag in ("VBG", "VBN")) and not self.among(Is.BE):
            found = [it for it in self.kids("advmod") if it.among(Is.PARTICLE)]
            found = [it for it in found if it.place > self.place and not it.is_neg]
        if found:
            self.particle = found[-1]
            self.particle.label = "prt"

    def restore_verb(self):
        """After this pronoun, as in *firms that ship jobs*."""
        verb, noun = self.next, self.head
        if not (verb and self.label == "nsubj" and self.among(Is.RELATIVE)):
            return
        is_clause = noun.label == "relcl" and noun.pos in NOUNS and noun.place > verb.place
        if is_clause and verb in noun.kids("compound") and verb.pos in NOUNS:
            verb.hang(noun.head, "relcl")
            self.hang(verb, "nsubj")
            noun.hang(verb, "obj")
            verb.pos, verb.tag, verb.is_verb = "VERB", "VBP", True

    def own_case(self):
        return next((child for child in self.kids("case") if child.is_word), None)

    def case(self):
        return self.own_case() or (self.before() and self.before().case())

    def below(self):
        return [word for child in self.kids("conj") for word in (child, *child.below())]

    def coordination(self):
        if self.label == "conj":
            return self.head.coordination()
        return sorted([self, *self.below()], key=lambda word: word.place)

    def before(self):
        return ([None] + [word for word in self.coordination() if word.place < self.place])[-1]

    def has_subject(self):
        return bool(self.kids("nsubj", "nsubj:pass", "csubj", "expl"))

    def is_bare(self):
        return not self.has_subject() and not self.kids("aux", "aux:pass", "cop")

    def is_predicate(self):
        if self.is_verb:
            return False
        if self.is_bare() and self.before():
            return self.before().is_predicate()
        is_small_clause = self.has_subject() and (self.pos == "ADJ" or self.label == "ccomp")
        return bool(self.kids("cop")) or self.label == "xcomp" or is_small_clause

    def is_passive(self):
        if self.among(Is.INTRANSITIVE):
            return False
        if self.kids("nsubj:pass", "aux:pass", "agent"):
            return True
        if self.kids("obj", "reflexive", "aux", "cop"):
            return False
        if self.tag == "VBN" and self.label in ("acl", "xcomp", "ccomp"):
            return True
        shares = self.is_bare() and self.tag not in ("VBD", "VBP", "VBZ") and self.before()
        return bool(shares) and self.before().is_passive()

    def subject(self):
        head = self.head
        if self.has_subject():
            return self.kid("nsubj", "nsubj:pass")
        if self.label == "acl" and self.is_verb and self.is_bare() and self.tag in ("VBN", "VBG"):
            return head
        if self.label == "xcomp" and head.pos in (*VERBS, "ADJ"):
            controller = head.kid("obj") or (head.kid("iobj") if self.is_verb else None)
            if not controller:
                return head.subject()
            if self.lang != "en" or not self.is_verb or head.among(Is.URGING):
                return controller
        shares = self.before() and (self.is_verb or self.is_predicate())
        return self.before().subject() if shares else None

    def unsaid_object(self):
        is_serial = self.among(Is.SERIAL) or self.among(Is.BE)
        if not self.is_verb or self.kids("obj", "reflexive") or self.is_passive() or is_serial:
            return None
        for other in self.coordination():
            first, second = sorted([self, other], key=lambda word: word.place)
            is_pair = second.place - first.place == 2 and first.next.label == "cc"
            if is_pair and other.is_verb and other.kids("obj"):
                return other.kid("obj")
        if self.lang != "en" or self.label != "relcl" or not self.has_subject():
            return None
        for child in self.children:
            if child.label in KNOWN and (
                child.label in ("xcomp", "ccomp")
                or (child.label, child.pos) == ("obl", "ADP")
                or (child.among(Is.RELATIVE) and child.label != "mark")
                or any(word.among(Is.RELATIVE) for word in child.children)
            ):
                return None
        return None if self.head.among(Is.CIRCUMSTANCE) else self.head

    def referent(self):
        clause = self.head
        while clause.label in ("xcomp", "conj"):
            clause = clause.head
        is_pronoun = self.among(Is.RELATIVE) and self.pos not in (*NOUNS, "ADV")
        is_bound = is_pronoun and clause.label == "relcl" and self.place < self.head.place
        return clause.head if is_bound else self

    def negators(self, *labels):
        found = (child for child in self.kids(*labels) if child.negates)
        return [word for word in found if not (word.next and word.next.among(Is.ONLY))]

    def has_negator(self):
        is_nor = any(word.place < self.place for word in self.negators("cc"))
        return is_nor or bool(self.negators("advmod", "det", "aux", "aux:pass", "cop"))

    def is_restricted(self):
        return any(it.among(Is.ONLY) and it.among(Is.RELATIVE) for it in self.kids("advmod"))

    def has_not(self):
        if any(word.is_restricted() for word in (self, *self.kids(*KNOWN))):
            return False
        longer = (child for child in self.kids("advmod") if child.among(Is.LONGER))
        return self.has_negator() or any(child.has_negator() for child in longer)

    def is_denied(self):
        is_without = self.is_verb and self.negators("case", "mark") and not self.head.has_not()
        return self.has_not() or bool(is_without)

    def is_none(self):
        return not self.is_verb and (self.negates or self.is_denied())

    def is_under_not(self):
        if self.is_denied() or any(word.is_none() for word in self.kids("obj", "iobj")):
            return True
        has_or = any(it.among(Is.OR) for word in self.coordination() for it in word.kids("cc"))
        shares = self.before() and self.is_bare() and has_or
        if self.label == "xcomp":
            is_sheer = self.head.among(Is.SHEER) or not self.is_verb
            return bool(is_sheer or shares) and self.head.is_under_not()
        return bool(shares) and self.before().is_under_not()

    def is_negated(self):
        return self.is_under_not() or bool(self.subject() and self.subject().is_none())

    def relation(self):
        """To its own head."""
        label, pos, above = self.label, self.pos, self.head.pos
        if label in ("compound", "nmod") and above in NOUNS:
            if pos == above == "PROPN":
                return None
            return "modified by" if pos == "ADJ" else "noun modifier" if pos in NOUNS else None
        if label == "advmod":
            is_empty = self.negates or self.among(Is.RELATIVE)
            is_empty = is_empty or (self.among(Is.LONGER) and self.is_denied())
            fits = pos in ("ADV", "ADJ") and above in (*VERBS, "ADJ", "ADV")
            return "adverb" if fits and not is_empty else None
        return {
            "agent": pos != "ADP" and "subject",
            "obj": "object",
            "iobj": pos != "ADP" and "indirect object",
            "reflexive": "reflexive",
            "amod": "modified by",
            "poss": "possessor",
            "appos": pos in NOUNS and above in NOUNS and "apposition",
            "xcomp": above in (*VERBS, "ADJ") and "complement",
            "obl": self.own_case() and "…",
        }.get(label)


KNOWN = {
    *SUBTYPES.values(),
    *("nsubj", "expl", "obj", "obl", "xcomp", "ccomp", "advcl", "acl", "amod", "compound", "nmod"),
    *("appos", "advmod", "det", "conj", "cc", "case", "mark", "aux", "cop"),
}


def tree(rows, lang):
    """`rows` have the form, lemma, POS, tag, head (from 1) and label."""
    words = [Word(lang, place, *row[:4], row[5]) for place, row in enumerate(rows)]
    for word, following, row in zip(words, [*words[1:], None], rows, strict=True):
        word.next = following
        if row[4]:
            word.head = words[row[4] - 1]
            word.head.children.append(word)
        else:
            word.label = "root"
    for word in words:
        word.join_particle()
    for word in [it for it in words if it.label == "obl" and it.head.label == "prt"]:
        word.hang(word.head.head, "obl")
    for word in words:
        word.restore_verb()
    for word in words:
        is_infinite = word.label in ("acl", "advcl") and not word.kids("nsubj", "nsubj:pass")
        for marker in word.kids("mark") * is_infinite:
            if marker.pos == "ADP" or word.tag == "VBG":
                marker.label = "case"
        if word.own_case() and (is_infinite or word.label in ("nmod", "iobj", "advmod")):
            word.label = "obl"
        if word.label == "det" and word.among(Is.POSSESSIVE):
            word.label = "poss"
    return words


def links_of(word):
    """Those to its head, and those that it has as a verb or a predicate."""
    role = "predicate" if word.is_predicate() else "object" if word.is_passive() else "subject"
    if role == "object" and word.kids("obj"):
        role = "indirect object"
    arcs = (word.head, word.relation(), word), (word, role, word.subject())
    for head, relation, first in (*arcs, (word, "object", word.unsaid_object())):
        if not (relation and first):
            continue
        others = first.below() if first.label != "conj" else []
        alike = [it for it in others if it.is_verb == first.is_verb and not it.has_subject()]
        for dependent in (first, *alike):
            in_clause = head.is_verb or head.is_predicate() or head.pos == "ADJ"
            in_phrase = relation in ("modified by", "noun modifier", "possessor", "apposition")
            if in_phrase or (relation == "…" and head.pos in NOUNS):
                in_clause = False
            elif relation in ("subject", "object", "indirect object"):
                in_clause = True
            is_negated = in_clause and head.is_negated()
            if relation != "complement" and not dependent.is_verb and dependent.is_denied():
                is_negated = True
            if relation == "predicate":
                name = f"{head.case().lemma} …" if head.case() else relation
                yield is_negated, dependent.referent(), name, head
            else:
                name = f"{dependent.case().lemma} …" if relation == "…" else relation
                yield is_negated, head, name, dependent.referent()
    earlier = [other for other in word.coordination() if other.place < word.place]
    for other in earlier[-5:] * (not word.has_subject()):
        if any(word.pos in each and other.pos in each for each in CLASSES):
            first, second = sorted([word, other], key=lambda it: it.name)
            yield False, first, "and/or", second


def count(sentences, lang):
    return Counter(
        f"{'not ' * is_negated}{head.name} → {dependent.name} ({relation})"
        for rows in sentences
        for word in tree(rows, lang)
        for is_negated, head, relation, dependent in links_of(word)
        if head.is_word and dependent.is_word and head is not dependent
    )


def read_conllu(text):
    rows = ([line.split("\t") for line in block.splitlines()] for block in text.split("\n\n"))
    sentences = ([row for row in each if row[0].isdigit()] for each in rows)
    return [[(*row[1:5], int(row[6]), row[7]) for row in each] for each in sentences if each]


def write_conllu(sentences):
    return "".join(
        "".join(
            f"{number}\t{form}\t{lemma}\t{pos}\t{tag}\t_\t{head}\t{label}\t_\t_\n"
            for number, (form, lemma, pos, tag, head, label) in enumerate(rows, 1)
        )
        + "\n"
        for rows in sentences
    )


def found(corpus, word=None, **counting):
    """What the package finds, for comparison: the name of each link, and its document."""
    from spacy_keyness.notes import Notes
    from spacy_keyness.terms.finder import TermFinder
    from spacy_keyness.terms.options import TermOptions
    from spacy_keyness.terms.relations.finder import relations_of
    from spacy_keyness.terms.relations.links import RELATIONS
    from spacy_keyness.terms.search.arrow import word_named

    finder = TermFinder(corpus, TermOptions(**counting), Notes())
    relations = relations_of(finder)
    words = relations.lexicon.words.to_list()
    for part in finder.corpus.parts():
        links, *ends = relations.links(part, word and word_named(finder, word))
        columns = links.is_negated.tolist(), links.relations, part.documents_at(links.heads)
        for is_negated, kind, document, head, dependent, by in zip(*columns, *ends, strict=True):
            relation = RELATIONS[kind].of_head.format(words[by])
            yield f"{'not ' * is_negated}{words[head]} → {words[dependent]} ({relation})", document
