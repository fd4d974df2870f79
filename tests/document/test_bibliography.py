"""A label cites the sources that it was given, whatever its words."""

import pickle

import rocwise
from rocwise.document.bibliography import Bibliography
from rocwise.i18n import Message
from rocwise.inference.references import HOLM_1979, OBUCHOWSKI_1997, ZOU_2008
from rocwise.results.method import Method, Reference


def test_a_label_that_holds_another_name_cites_only_what_it_was_given():
    own = Reference("obuchowski1995", "Obuchowski NA, Rockette HE. 1995.")
    sources = Bibliography()
    assert sources.named(Method("Obuchowski-Rockette", cites=[own])) == "Obuchowski-Rockette [1]"
    assert sources.named(Message("DeLong's bootstrap")) == "DeLong's bootstrap"
    assert sources.texts == [own.text]


def test_a_source_keeps_the_number_of_its_first_citation():
    sources = Bibliography()
    assert sources.cite(HOLM_1979) == "[1]"
    assert sources.cite(OBUCHOWSKI_1997, HOLM_1979, HOLM_1979) == "[1,2]"
    assert sources.texts == [HOLM_1979.text, OBUCHOWSKI_1997.text]


def test_a_label_cites_for_the_labels_inside_it():
    inner = Method("Holm", cites=[HOLM_1979], prose="Holm's test")
    outer = Method("{test}, widened", cites=[ZOU_2008], test=inner)
    assert Bibliography().named(outer) == "Holm's test, widened [1,2]"


def test_a_pickled_estimate_keeps_its_sources():
    auc = rocwise.roc([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]).auc(ci="delong")
    sources = Bibliography()
    assert sources.named(pickle.loads(pickle.dumps(auc)).interval.method) == "DeLong's method [1]"
    assert sources.texts[0].startswith("DeLong ER")
