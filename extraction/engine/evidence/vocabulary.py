"""What ordinary business documents call things, beyond the built-in types' hints.

Words are folded: lower case, with no accents or punctuation.
"""

from scoring.builtin_types import BUILTIN_TYPES


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in text.split(","))


CURRENCY_SIGNS = {
    "€": "EUR", "£": "GBP", "US$": "USD", "R$": "BRL", "A$": "AUD", "AU$": "AUD", "C$": "CAD",
    "CA$": "CAD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD", "MX$": "MXN", "$": "USD", "¥": "JPY",
    "円": "JPY", "₹": "INR", "Rs": "INR", "RM": "MYR", "Rp": "IDR", "zł": "PLN", "Kč": "CZK",
    "₺": "TRY", "₩": "KRW", "฿": "THB", "₪": "ILS", "₱": "PHP", "₫": "VND", "Euro": "EUR",
    "EURO": "EUR", "euro": "EUR", "euros": "EUR", "Euros": "EUR",
}  # fmt: skip
CURRENCY_CODES = frozenset(CURRENCY_SIGNS.values()) | word_set(
    "CHF SEK NOK DKK HUF RON BGN ISK CNY ZAR AED SAR ARS CLP COP PEN RUB UAH TWD NGN KES EGP MAD"
)
# They stand between a label and its value without being part of either.
FILLERS = word_set("eur usd gbp chf myr idr inr aud cad sgd brl sek nok dkk pln euro rm rp rs kr")

# Phrases by what they announce. A field takes on the role whose phrase is nearest to its name.
ROLES: dict[str, tuple[str, ...]] = {
    field.name: field.hints for field in BUILTIN_TYPES["invoice"].scalars
}
_MORE = {
    "supplier": "welcome to, account name, account holder, beneficiary, cheques payable to,"
    "in favour of, in favor of, on behalf of, titulaire du compte, a l ordre de, razon social,"
    "checks payable to, titulaire, beneficiaire, titular, beneficiario, intestato a, t n v",
    "invoice_number": "inv no, inv, invoice nr, invoice num, invoice ref, receipt no,"
    "receipt number, tax invoice, credit note, credit note number, document number, booking id,"
    "rechnungs nr, re nr, rg nr, beleg nr, gutschrift, gutschriftsnummer, facture no, no facture,"
    "facture numero, numero facture, avoir, factura numero, numero factura, num factura,"
    "fattura nr, fattura numero, numero di fattura, nr fattura, factuur nummer, creditnota,"
    "fatura n, numero de fatura, factura n, facture n, nota de credito, nota di credito",
    "issue_date": "inv date, dated, date issued, issued on, bill date, receipt date, tax point,"
    "transaction date, date of invoice, statement date, date time, rechnung vom, date facture,"
    "emise le, fecha factura, data della fattura, data emissione, data emissao, emissao,"
    "factuur datum, datum factuur, tarikh, tanggal, credit note date",
    "due_date": "payment due date, payable by, payment by, payment deadline, zahlbar bis zum,"
    "bis zum, zahlungstermin, date limite, a regler avant, payable avant, vence, vencimiento el,"
    "entro il, te betalen voor, betaal voor, uiterlijk, pagar ate, pagar antes",
    "order_number": "order ref, order reference, purchase order number, purchase order no,"
    "customer po, bestell nr, auftrag, no commande, commande no, pedido no, ordine nr",
    "supplier_tax_id": "tin, vat tin, tva intra communautaire, btw nummer, n tva, vat reg,"
    "vat registration, gst id, gst reg no, tax number, tax no, ein, ust id nr, ust ident nr,"
    "steuer nr, tva intra, tva intracom, piva, btw no, vat identification",
    "subtotal": "sub total, total excluding, total ex, total exclusive, total sales excluding,"
    "amount excl, taxable amount, taxable value, total without, net value, excl vat, excl gst,"
    "nettowert, warenwert, total netto, netto gesamt, montant hors taxe, total hors tva,"
    "sous total, total excl btw, excl btw, nettobedrag, total s iva, totale senza iva,"
    "totale iva esclusa",
    "tax": "total gst, gst amount, gst payable, hst, sst, pajak, ppn, tax amt, total taxes,"
    "enthaltene mwst, mwst betrag, dont tva, di cui iva, waarvan btw, impuesto, imposto, moms",
    "total": "total inclusive, total sales inclusive, total amt, nett total, rounded total,"
    "total rounded, total after rounding, total amount payable, total amount due, amount to pay,"
    "amount to be paid, to pay, total charges, total bill, total sales, total price, gross total,"
    "gross amount, total gross, total credit, total for this invoice, jumlah, total bayar,"
    "total incl vat, total incl gst, total incl tax, total including vat, total including tax,"
    "total inclusive of gst, total inclusive gst, total with gst, total with tax, total with vat,"
    "gesamtbetrag brutto, gesamt brutto, rechnungssumme, endsumme, gutschriftsbetrag, brutto,"
    "gesamtpreis, inkl mwst gesamt, summe inkl mwst, total general, somme a payer, total tvac,"
    "montant de la facture, total de la factura, total iva incluido, a pagar, totale euro,"
    "totale iva inclusa, totale a pagare, importo dovuto, totaal incl btw, totaal te betalen,"
    "te voldoen, total geral, total c iva, montante total, totalt, att betala, razem, suma",
}
# These are no built-in field. They keep a shorter hint from claiming a longer label.
_OTHERS = {
    "buyer": "bill to, billed to, invoice to, sold to, ship to, deliver to, customer, client,"
    "buyer, billing address, shipping address, delivery address, invoice address, attn,"
    "guest name, customer name, recipient, kunde, rechnungsadresse, rechnungsempfanger,"
    "lieferadresse, rechnungsanschrift, lieferanschrift, rechnung an, empfanger, facture a,"
    "facturer a, adresse de facturation, adresse de livraison, destinataire, cliente, facturar a,"
    "facturado a, datos del cliente, destinatario, spettabile, spett le, cessionario, fatturare a,"
    "klant, factuuradres, afleveradres, factuur aan, t a v, faturar a, adquirente, exmo, exmos",
    "address": "address, adresse, anschrift, direccion, indirizzo, adres, morada, endereco",
    "tendered": "cash, cash tendered, tendered, tender, paid, amount paid, total paid, payment,"
    "received, cash received, total tendered, bar, gegeben, bezahlt, especes, recu, paye,"
    "efectivo, entregado, pagado, contanti, pagamento contante, importo pagato, contant, betaald,"
    "dinheiro, numerario, valor pago, tunai, bayar",
    "card": "visa, mastercard, master, amex, credit card, debit card, card, maestro, ec karte,"
    "girocard, kartenzahlung, carte bancaire, cb, tarjeta, carta, bancomat, pin, pinnen, cartao",
    "change": "change, change due, ruckgeld, zuruck, wechselgeld, rendu, monnaie, cambio, resto,"
    "wisselgeld, terug, troco, kembali, kembalian, baki",
    "rounding": "rounding, round, rounding adj, rounding adjustment, rundung, arrondi, redondeo,"
    "arrotondamento, afronding, arredondamento",
    "discount": "discount, total discount, disc, savings, total savings, total saving, you saved,"
    "rabatt, skonto, remise, descuento, sconto, korting, desconto, diskon",
    "shipping": "shipping, delivery, freight, postage, service charge, tip, gratuity, versand,"
    "versandkosten, frais de port, livraison, envio, spedizione, verzendkosten, portes",
    "count": "total qty, total quantity, total items, total item, item count, qty, quantity,"
    "no of items, total points, points, total hours, total weight, anzahl, menge, quantite,"
    "total articles, cantidad, total articulos, quantita, aantal, quantidade, unit price",
    "earlier_balance": "previous balance, balance forward, brought forward, carried forward,"
    "last bill, ubertrag, solde precedent, saldo anterior, capital, capital social,"
    "capitale sociale",
    "other_date": "order date, delivery date, ship date, shipping date, service date, print date,"
    "date of birth, payment date, expiry, expires, valid until, check in, check out, arrival,"
    "anreise, abreise, verfallsdatum, gultig bis, departure, period, lieferdatum, leistungsdatum,"
    "bestelldatum, auftragsdatum, zeitraum, leistungszeitraum, date de livraison,"
    "date de commande, periode, fecha de entrega, fecha de pedido, fecha del pedido, periodo,"
    "data ordine, data consegna, data di consegna, leverdatum, besteldatum, orderdatum,"
    "data de entrega, data da encomenda, data do pedido",
    "other_number": "customer no, customer number, customer id, account no, account number,"
    "client no, kundennummer, kunden nr, kontonummer, lieferschein, no client, numero de client,"
    "code client, no cliente, codice cliente, klantnummer, debiteurnummer, kvk, siret, siren, rcs,"
    "hrb, bic, swift, company no, co reg, sort code, po box, page, seite, pagina",
    "contact": "tel, phone, telephone, fax, mobile, email, e mail, www, http, https, telefon,"
    "telefono, telefoon, telefone, tlf, hp",
}
ROLES |= {role: ROLES[role] + _phrases(text) for role, text in _MORE.items()}
ROLES |= {role: _phrases(text) for role, text in _OTHERS.items()}
# The main labels of an invoice in further languages: Swedish, Danish, Norwegian and Finnish;
# Polish, Czech, Hungarian and Romanian; Turkish, Indonesian, Japanese and Chinese.
_FURTHER = {
    "supplier": "leverantör, leverandør, myyjä, sprzedawca, dodavatel, eladó, szállító, furnizor,"
    "satıcı, 销售方",
    "buyer": "köpare, nabywca, odběratel, vevő, cumpărător, alıcı, sayın, kepada, 购买方",
    "invoice_number": "fakturanummer, fakturanr, laskun numero, laskunumero, faktura nr,"
    "faktura vat nr, numer faktury, nr faktury, číslo faktury, faktura č, daňový doklad č,"
    "számlaszám, számla sorszáma, fatura no, no faktur, nomor faktur,"
    "請求書番号, 請求番号, 发票号码",
    "issue_date": "fakturadatum, fakturadato, dato, laskun päivä, laskun päiväys, päivämäärä,"
    "data wystawienia, datum vystavení, kelt, számla kelte, data emiterii, fatura tarihi, tarih,"
    "発行日, 請求日, 开票日期",
    "due_date": "förfallodatum, förfallodag, forfaldsdato, forfallsdato, betalingsfrist, eräpäivä,"
    "termin płatności, termin zapłaty, datum splatnosti, fizetési határidő, scadență,"
    "son ödeme tarihi, vade tarihi, jatuh tempo, お支払期限, 支払期限, 支払期日",
    "subtotal": "exkl moms, ekskl moms, summa exkl moms, eks mva, veroton, veroton yhteensä,"
    "wartość netto, razem netto, základ daně, celkem bez dph, nettó összesen, ara toplam,"
    "mal hizmet toplam tutarı, 小計, 小计",
    "tax": "cgst, sgst, igst, pst, qst, tps, tvq, mva, alv, kwota vat, dph, áfa, kdv, 消費税, 税额",
    "total": "summa att betala, inkl moms, i alt, at betale, å betale, yhteensä, maksettava,"
    "do zapłaty, razem do zapłaty, wartość brutto, celkem, k úhradě, celkem k úhradě, fizetendő,"
    "végösszeg, total de plată, genel toplam, ödenecek tutar, toplam, 合計, 合計金額, ご請求金額,"
    "合计, 价税合计",
}
ROLES |= {role: ROLES[role] + _phrases(text) for role, text in _FURTHER.items()}

# What people call a field, where no document prints that as its label.
FIELD_NAMES = {
    "supplier": _phrases(
        "merchant, company, store, shop, business, issuer, sender, restaurant, retailer, payee,"
        "creditor, firma, handler, societe, commercant, empresa, comercio, azienda, bedrijf"
    ),
    "invoice_number": _phrases("number, no, nummer, numero"),
    "supplier_tax_id": _phrases("vat, tax id"),
    "total": _phrases("amount, betrag, montant, importe, importo, bedrag, valor"),
}

# Labels that hold for a role only when nothing says it better.
WEAK_LABELS = word_set(
    "date datum fecha data from due net netto brutto invoice rechnung facture factura fattura "
    "factuur fatura order po inv total totale totaal gesamt summe suma jumlah totalsales "
    "gesamtpreis taxinvoice bookingid"
)
# Words that say something only when they are the whole label.
LONE_LABELS = dict.fromkeys(word_set("no nr number nummer numero"), "invoice_number")
LONE_LABELS |= dict.fromkeys(word_set("to an aan para firma"), "buyer")
REFERRING = word_set("zur zu against ref original originale sur rif relativa bij")
RANGE_STARTS = word_set("from start begin von beginn debut desde inicio dal inizio van vanaf")
RANGE_ENDS = word_set("to end until through thru bis ende au fin hasta al fine tot einde fim ate a")
DATE_LEADS = word_set("vom du de del van em of dd d dated")
YOURS = word_set("your ihre votre uw su vostra vs seu sua")
# The small print that follows a company's own name.
REGISTRY_WORDS = word_set(
    "registered regd siege capital rcs siret siren amtsgericht handelsregister hrb geschaftsfuhrer "
    "sitz kvk mercantil inscrita nif cif rea piva partita cnpj nipc contribuinte gstin abn iban "
    "vat gst ust btw"
)
NUMBER_WORDS = word_set("no nr n num number nummer numero id ref reference")
EXCLUDING = word_set("excl excluding exclusive exclusief exkl ohne before ht hors sin sem esclusa")
INCLUDING = word_set("incl inclusive including inc inkl ttc inclusief incluido inclusa incluso")

LEGAL_FORMS = word_set(
    "ltd limited llc llp lp inc incorporated corp corporation co company plc pty pvt pte gmbh mbh "
    "ag kg ohg gbr ug ek ev se sa sas sasu sarl eurl snc sprl sl slu sau scp cv srl srls spa bv nv "
    "vof bvba lda ltda eireli unipessoal ab oy ou aps as sro kft zoo sdn bhd berhad sb plt tbk kk"
)
TRADES = word_set(
    "restaurant restoran restaurante ristorante trattoria pizzeria cafe caffe coffee bar bistro "
    "brasserie bakery backerei boulangerie panaderia bakkerij padaria hotel shop store stores mart "
    "market markt supermarket supermarkt supermercado supermercato marche pharmacy apotheke "
    "pharmacie farmacia apotheek trading enterprise enterprises services service solutions systems "
    "group holdings partners consulting supplies supply industries hardware foods kitchen studio "
    "logistics technologies international sons sohne garage stationery books bookstore electrical"
)
PERSON_TITLES = word_set("mrs ms herr herrn frau madame monsieur mme sra sig dhr mevr mevrouw attn")
STREETS = word_set(
    "street st road rd avenue ave lane ln drive dr way boulevard blvd square suite floor unit lot "
    "level box park plaza highway strasse str weg platz allee gasse ring rue chemin place quai "
    "impasse route cedex calle avenida avda av paseo carretera poligono via viale piazza corso "
    "straat laan plein gracht kade postbus postfach rua praca travessa estrada largo jalan jln jl"
)
STREET_ENDINGS = tuple(word_set("strasse str straat platz allee laan weg plein gracht gasse gatan"))
# Print at the head of a document that is not anybody's name.
HEADINGS = word_set(
    "invoice receipt tax bill statement credit note copy original duplicate official simplified "
    "cash sales sale order page welcome thank thanks you your customer rechnung quittung kassenbon "
    "beleg gutschrift kundenbeleg willkommen danke seite facture ticket avoir recu bienvenue merci "
    "factura recibo simplificada bienvenido gracias fattura scontrino ricevuta documento "
    "commerciale benvenuti grazie factuur kassabon creditnota welkom bedankt fatura obrigado "
    "pagina date datum fecha data total number description paid"
)
CREDIT_NOTES = (
    "creditnote", "creditmemo", "gutschrift", "stornorechnung", "rechnungskorrektur", "avoir",
    "factureavoir", "facturedavoir", "notadecredito", "facturarectificativa", "notadicredito",
    "creditnota", "creditfactuur",
)  # fmt: skip
# Words of languages, and of countries, whose documents put the day before the month.
DAY_FIRST_WORDS = word_set(
    "rechnung datum summe mwst betrag und facture tva montant merci factura fecha importe iva "
    "gracias fattura totale importo grazie factuur totaal btw bedrag fatura obrigado gmbh sarl "
    "srl bhd pty pvt pte plc gstin abn jalan jumlah tarikh"
)
