"""Who sent an invoice and who is to pay it, with nothing taught."""

import gc

import pytest

from extraction.engine.layout import TextRun
from tests.extraction.engine.desk import Desk
from tests.extraction.tables.printing import typed

BODY = """

Invoice number: 4471
Invoice date: 14/03/2024

Description                 Amount
Mooring                     120.00

Total                       120.00


"""


def parties(head, foot=""):
    values = Desk().values(head + BODY + foot)
    return tuple(values.get(name) for name in ("supplier", "buyer", "supplier_tax_id"))


def test_a_brand_gives_way_to_the_legal_name_in_the_small_print():
    foot = "Northern Spark is a trading name of Northern Spark Energy Ltd, registered in England"

    assert parties("Northern Spark", foot)[0] == "Northern Spark Energy Ltd"


@pytest.mark.parametrize("person", ["Ms Elena Marsh", "Attn: Elena Marsh"])
def test_the_buyer_is_the_firm_and_not_its_contact(person):
    head = f"""Harlan Pryce LLP
500 Capitol Mall
Sacramento, CA 95814



{person}
Vantage Orchards Inc.
1200 County Road
Woodland, CA 95695"""

    assert parties(head)[:2] == ("Harlan Pryce LLP", "Vantage Orchards Inc.")


def test_parties_may_be_set_out_as_a_form_under_their_titles():
    head = """                    TOMADOR DE SERVIÇOS
Razão Social: MERCADO BOA VISTA S/A
CNPJ: 45.997.418/0001-53

                    PRESTADOR DE SERVIÇOS
Razão Social: PIXEL NORTE LTDA
CNPJ: 12.345.678/0001-95"""

    assert parties(head) == ("PIXEL NORTE LTDA", "MERCADO BOA VISTA S/A", "12.345.678/0001-95")


def test_a_label_may_be_spelled_with_stops():
    assert parties("Almadraba S.L.\nCalle Sueca 21\nC.I.F.: B86420975")[2] == "B86420975"


def test_a_number_with_no_label_and_no_country_is_no_tax_id():
    assert parties("Caltrain Ltd", "Information: 1.800.660.4287\nA0000000041010")[2] is None


def test_an_honorific_marks_the_buyer():
    head = """山田商事株式会社 御中
東京都千代田区丸の内1-2-3

                              株式会社みなと企画
                              〒231-0023"""

    assert parties(head)[:2] == ("株式会社みなと企画", "山田商事株式会社")


def test_an_iban_needs_no_label():
    foot = "From abroad please use GB29 NWBK 6016 1331 9268 19 and quote the number."

    assert Desk().values("Lindgren Ltd" + BODY + foot)["iban"] == "GB29 NWBK 6016 1331 9268 19"


@pytest.mark.parametrize(
    ("place", "sign", "code"),
    [("Wan Chai, Hong Kong", "$", "HKD"), ("发票号码 订单 电话 时间", "¥", "CNY")],
)
def test_a_shared_sign_is_the_currency_of_the_place(place, sign, code):
    assert Desk().values(f"Corner Cafe\n{place}\nTotal   {sign}91.00")["currency"] == code


def test_what_is_left_from_an_earlier_bill_is_due_but_is_not_the_total():
    values = Desk().values("""Harlan Pryce LLP
Invoice no: 55120

Fees                       2,700.00

Total this invoice         2,700.00
Previous balance           1,200.00
Total now due              3,900.00""")

    assert (values["total"], values["amount_due"]) == ("2700.00", "3900.00")


def test_a_name_may_begin_with_a_number():
    assert parties("24 Seven Couriers Ltd\n3 Mill Lane\nLeeds")[0] == "24 Seven Couriers Ltd"


def test_the_totals_of_two_rates_are_not_the_total():
    values = Desk().values("""Corner Bakery Ltd
Rye loaf                      12.40
Cola                          24.00

Total 0%                      12.40
Total 20%                     24.00
Total payable                 36.40""")

    assert values["total"] == "36.40"


def test_an_earlier_documents_pages_are_let_go():
    def runs_naming(firm):
        gc.collect()
        return [each for each in gc.get_objects() if type(each) is TextRun and firm in each.text]

    parties("Quillfeather Ltd\n3 Mill Lane\nLeeds")
    assert runs_naming("Quillfeather")

    for number in range(8):
        parties(f"Alder Freight Ltd\n{number} Mill Lane\nLeeds")

    assert not runs_naming("Quillfeather")


@pytest.mark.parametrize(
    "debit",
    [
        "We will take the amount from your account GB29 NWBK 6016 1331 9268 19.",
        "Der Betrag wird von Ihrem Konto\nIBAN GB29 NWBK 6016 1331 9268 19 abgebucht.",
    ],
)
@pytest.mark.parametrize("own", [None, "DE89 3704 0044 0532 0130 00"])
def test_the_account_that_a_direct_debit_is_taken_from_is_not_the_supplier_s(debit, own):
    foot = f"{debit}\n\n\nLindgren Ltd" + (f"      IBAN {own}" if own else "")

    assert Desk().values("Lindgren Ltd" + BODY + foot).get("iban") == own


def test_a_finished_sentence_about_the_buyer_s_account_leads_to_nothing():
    foot = "Nothing is taken from your account.\nIBAN GB29 NWBK 6016 1331 9268 19"

    assert Desk().values("Lindgren Ltd" + BODY + foot)["iban"] == "GB29 NWBK 6016 1331 9268 19"


@pytest.mark.parametrize(("place", "code"), [("", None), ("المملكة العربية السعودية", "SAR")])
def test_arabic_alone_implies_no_currency(place, code):
    text = f"فاتورة ضريبية\n{place}\nرقم الفاتورة: 4471\nتاريخ الفاتورة\nالإجمالي 1,150.00"

    assert Desk().values(text).get("currency") == code


def test_a_chinese_form_names_its_parties_from_the_top_downwards():
    head = """购    名称: 北京华信贸易有限公司
买    纳税人识别号: 91110108551385082Q
方    地址:



销    名称: 上海云帆科技有限公司
售    纳税人识别号: 91310115MA1K3XYZ7B
方    地址:"""

    assert parties(head)[:2] == ("上海云帆科技有限公司", "北京华信贸易有限公司")


@pytest.mark.parametrize(("year", "code"), [(2021, "HRK"), (2024, "EUR")])
def test_the_country_s_currency_is_that_of_the_document_s_year(year, code):
    text = f"Jadran d.o.o.\nIBAN: HR1210010051863000160\nDatum: 28.08.{year}\nUkupno   7.500,00"

    assert Desk().values(text)["currency"] == code


def test_a_state_is_no_legal_form():
    assert parties("Desert Rose\n3355 Canyon Blvd.\nLas Vegas, NV 89109")[0] == "Desert Rose"


@pytest.mark.parametrize(
    ("read", "name"), [("Noe1s Diner Ltd", "Noels Diner Ltd"), ("DELlGHT Ltd", "DELIGHT Ltd")]
)
def test_a_scanned_name_has_no_digit_for_a_letter(read, name):
    assert Desk().values(typed(read + BODY, confidence=0.9))["supplier"] == name
