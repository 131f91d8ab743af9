"""Each raw text passes through here, whichever file, cell or list it came from."""

from spacy_keyness.read.cleaning.line_ends import join_broken_words
from spacy_keyness.read.cleaning.markup import without_markup
from spacy_keyness.read.cleaning.mojibake import mend_mojibake
from spacy_keyness.read.cleaning.retweets import without_retweet_markers
from spacy_keyness.read.expressions import Expression
from spacy_keyness.read.options import each_of
from spacy_keyness.read.reading import Reading
from spacy_keyness.read.speech.monologue import as_spoken
from spacy_keyness.read.types import Documents, TextDocument


def cleaned(documents: Documents, reading: Reading) -> Documents:
    options, log = reading.options, reading.log
    ignored = [Expression(pattern, "--ignore") for pattern in each_of(options.ignore)]
    for document in documents:
        if not isinstance(document, TextDocument):
            yield document
            continue
        reading.heeded |= {"raw", "ignore"}
        text = document.text
        for expression in ignored:
            text = expression.removed_from(text)
        if not options.raw:
            mended = mend_mojibake(text)
            log.state_any("garbled characters mended in {}", mended != text, "document")
            text = without_markup(mended)
            log.state_any("markup taken out of {}", text != mended, "document")
            text, markers = without_retweet_markers(text)
            log.state_any("{} left out", markers, "retweet marker")
            text, joined = join_broken_words(as_spoken(text, log), options.lang)
            log.state_any("{} joined over line ends", joined, "word")
        yield document if text is document.text else TextDocument(document.fields, text)
    for expression in ignored:
        log.add("Matches of --ignore left out", f"{expression.matches:,} of {expression}")
