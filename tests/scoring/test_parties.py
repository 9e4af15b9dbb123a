import pytest

from scoring.parties import account_key, same_company, same_tax_id, tax_id_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Acme Ltd", "ACME LIMITED"),
        ("Acme, Inc.", "Acme"),
        ("The Acme Company Ltd.", "Acme Co"),
        ("Müller GmbH & Co. KG", "MULLER"),
        ("Smith & Sons", "Smith and Sons Pty Ltd"),
        ("Huber & Söhne KG", "Huber u. Söhne"),
        ("Smith and Co", "Smith & Company"),
        ("Rossi S.r.l.", "Rossi SRL"),
        ("Łoś Sp. z o.o.", "LOS"),
        ("UAB „Vėjas“", "Vejas, UAB"),
        ("株式会社山田", "山田(株)"),
        ("Kedai Maju Sdn. Bhd.", "KEDAI MAJU"),
    ],
)
def test_a_name_is_the_same_under_any_legal_form(one, other):
    assert same_company(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Harbour Fund II Ltd", "Harbour Fund III Ltd"),
        ("Harbour Fund I Ltd", "Harbour Fund Ltd"),
        ("Studio 4 Ltd", "Studio 5 Ltd"),
        ("AB Electronics", "Electronics Ltd"),
        ("Acme Holdings Ltd", "Acme Ltd"),
        ("Limited", "GmbH"),
        ("", "-"),
    ],
)
def test_other_names_stay_apart(one, other):
    assert not same_company(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("GB 123 4567 89", "123456789"),
        ("ESB-12345678", "b12345678"),
        ("BE 0123.456.789", "BE123456789"),
        ("CHE-123.456.789 MWST", "CHE123456789"),
        ("EL123456789", "GR123456789"),
    ],
)
def test_a_tax_id_is_the_same_however_it_is_written(one, other):
    assert same_tax_id(one, other)
    assert tax_id_key(one) == tax_id_key(other)


def test_equal_numbers_of_two_countries_are_two_tax_ids():
    assert not same_tax_id("DE123456789", "GB123456789")
    assert not same_tax_id("", "")


def test_an_account_loses_only_its_spacing():
    assert account_key("IBAN: gb82 west 1234-5698 7654 32") == "GB82WEST12345698765432"
