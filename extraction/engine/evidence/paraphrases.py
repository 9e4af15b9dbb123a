"""Recognises a field's name in a label that words it differently.

`delivery_date` is printed as "Delivered on", "Date of delivery" or "Lieferdatum". The words of a
name that say what it is about are its topics; the others only say what kind of value it is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Prefix

from extraction.engine.evidence.vocabulary import NUMBER_WORDS, word_set

KIND_WORDS = NUMBER_WORDS | word_set("date dates dated datum fecha data")
KIND_WORDS |= word_set(
    "name nom nombre nome naam code amount amt total betrag montant importe count"
)
# German and Dutch write the kind onto the end of the topic.
_KIND_ENDINGS = ("nummer", "nr", "datum", "betrag", "bedrag")
_JOINERS = word_set(
    "of on at by per the for via your our de d du des la le l del di da do der van am ihr ihre"
)
_SHORTEST_ROOT = 4
# Each line holds words for one topic. One of five letters or more also counts inside a compound.
_TOPICS = """
    delivery despatch dispatch liefer livraison livre entrega consegna lever
    note slip docket schein lieferschein bon albaran ddt pakbon
    carrier shipped shipper haulier courier forwarder spedition spediteur transport vettore
    package packages pkgs parcels cartons packstuck pakete colis bultos colli volumes
    weight wt gewicht poids peso
    gross brutto brut bruto lordo
    net netto neto liquido
    customer client cust kunde cliente klant
    account acct konto compte cuenta conto rekening conta
    contract agreement vertrag contrat contrato contratto
    employee emp staff mitarbeiter personal salarie empleado dipendente werknemer
    pay paid payment earnings wages salary lohn gehalt zahlung salaire paiement pago
    start begin commencement effective opening beginn anfang debut inicio inizio
    end ends closing close termination ende fin fine einde
    expiry expiration expires exp until gultig validite caducidad
    birth dob born geburt naissance nacimiento nascita geboorte
    arrival checkin anreise arrivee llegada arrivo aankomst
    departure checkout abreise depart salida partenza vertrek
    quantity qty menge anzahl quantite cantidad aantal
    serial sn serien serie
    phone telephone tel telefon telefono
"""
_SYNONYMS = [tuple(line.split()) for line in _TOPICS.strip().splitlines()]


@dataclass(frozen=True)
class Topic:
    word: str
    synonyms: tuple[str, ...]

    def is_named_by(self, word: str) -> bool:
        if word in self.synonyms or _is_form_of(self.word, word):
            return True
        return any(root in word for root in self.synonyms if len(root) > _SHORTEST_ROOT)


def topics_of(name: Sequence[str]) -> tuple[Topic, ...]:
    words = [_without_kind(word) for word in name if word not in KIND_WORDS | _JOINERS]
    return tuple(
        Topic(word, next((group for group in _SYNONYMS if _is_among(word, group)), ()))
        for word in words
    )


def paraphrase_strength(topics: Sequence[Topic], label: str) -> float:
    """Zero unless the label names every topic, and highest where it says nothing else."""
    words = label.split()
    naming = [{word for word in words if topic.is_named_by(word)} for topic in topics]
    if not topics or not all(naming):
        return 0.0
    explained = KIND_WORDS.union(_JOINERS, *naming)
    share = sum(word in explained for word in words) / len(words)
    return 0.4 + 0.35 * share + 0.15 * (words[-1] in explained)


def _is_among(word: str, group: tuple[str, ...]) -> bool:
    return word in group or word.removesuffix("s") in group or _is_form_of(group[0], word)


def _without_kind(word: str) -> str:
    ending = next((ending for ending in _KIND_ENDINGS if word.endswith(ending)), "")
    return word.removesuffix(ending) if len(word) >= len(ending) + 3 else word


def _is_form_of(word: str, other: str) -> bool:
    """The same word in another inflection, cut short as in "Cert.", or ending a compound."""
    if word[0] != other[0] and not other.endswith(word[-3:]):
        return False
    word, other = _without_umlauts(word), _without_umlauts(_without_kind(other))
    if len(word) > _SHORTEST_ROOT and other.endswith(word):
        return True
    shared, shorter = Prefix.similarity(word, other), min(len(word), len(other))
    return word == other or shared >= max(_SHORTEST_ROOT + (shorter > 4), shorter - 3)


def _without_umlauts(word: str) -> str:
    """A name spells "ä" as "ae", and folded print as "a"."""
    return word.replace("ae", "a").replace("oe", "o").replace("ue", "u")
