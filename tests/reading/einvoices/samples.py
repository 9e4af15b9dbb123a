"""One invoice in each syntax: 2 brake pads at 50.00, less 10.00, with 20% tax."""

from base64 import b64encode

IBAN = "GB82WEST12345698765432"


def ubl(root="Invoice", attachments=(), total="108.00"):
    line, quantity = (
        ("InvoiceLine", "Invoiced") if root == "Invoice" else ("CreditNoteLine", "Credited")
    )
    embedded = "".join(
        f"""<a:AdditionalDocumentReference><b:ID>1</b:ID><a:Attachment>
        <b:EmbeddedDocumentBinaryObject filename="{name}">{b64encode(content).decode()}
        </b:EmbeddedDocumentBinaryObject></a:Attachment></a:AdditionalDocumentReference>"""
        for name, content in attachments
    )
    space = "urn:oasis:names:specification:ubl:schema:xsd"
    return f"""<{root} xmlns="{space}:{root}-2" xmlns:a="{space}:CommonAggregateComponents-2"
    xmlns:b="{space}:CommonBasicComponents-2">
    <b:ID>E-17</b:ID><b:IssueDate>2024-03-01</b:IssueDate><b:DueDate>2024-03-31+01:00</b:DueDate>
    <b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode><b:BuyerReference>Desk 4</b:BuyerReference>
    <a:OrderReference><b:ID>PO-5</b:ID></a:OrderReference>{embedded}
    <a:AccountingSupplierParty><a:Party><a:PartyName><b:Name>Acme Parts</b:Name></a:PartyName>
      <a:PartyTaxScheme><b:CompanyID>11/22</b:CompanyID><a:TaxScheme><b:ID>FC</b:ID></a:TaxScheme>
      </a:PartyTaxScheme><a:PartyTaxScheme><b:CompanyID>IT00000000001</b:CompanyID>
      <a:TaxScheme><b:ID>VAT</b:ID></a:TaxScheme></a:PartyTaxScheme>
      <a:PartyLegalEntity><b:RegistrationName>Acme &amp; Söhne</b:RegistrationName>
    </a:PartyLegalEntity></a:Party></a:AccountingSupplierParty>
    <a:AccountingCustomerParty><a:Party><a:PartyName><b:Name>Bolt Ltd</b:Name></a:PartyName>
    </a:Party></a:AccountingCustomerParty>
    <a:PaymentMeans><a:PayeeFinancialAccount><b:ID>{IBAN}</b:ID></a:PayeeFinancialAccount>
    </a:PaymentMeans>
    <a:AllowanceCharge><b:ChargeIndicator>false</b:ChargeIndicator><b:Amount>10.00</b:Amount>
    </a:AllowanceCharge>
    <a:TaxTotal><b:TaxAmount currencyID="SEK">200.00</b:TaxAmount></a:TaxTotal>
    <a:TaxTotal><b:TaxAmount currencyID="EUR">18.00</b:TaxAmount><a:TaxSubtotal>
      <b:TaxableAmount>90.00</b:TaxableAmount><b:TaxAmount>18.00</b:TaxAmount>
      <a:TaxCategory><b:Percent>20</b:Percent></a:TaxCategory></a:TaxSubtotal></a:TaxTotal>
    <a:LegalMonetaryTotal><b:LineExtensionAmount>100.00</b:LineExtensionAmount>
      <b:TaxExclusiveAmount>90.00</b:TaxExclusiveAmount>
      <b:TaxInclusiveAmount>{total}</b:TaxInclusiveAmount><b:PrepaidAmount>8.00</b:PrepaidAmount>
      <b:PayableAmount>100.00</b:PayableAmount></a:LegalMonetaryTotal>
    <a:{line}><b:{quantity}Quantity>2</b:{quantity}Quantity>
      <b:LineExtensionAmount>100.00</b:LineExtensionAmount>
      <a:Item><b:Name>Brake pads</b:Name></a:Item>
      <a:Price><b:PriceAmount>5000</b:PriceAmount><b:BaseQuantity>100</b:BaseQuantity></a:Price>
    </a:{line}></{root}>""".encode()


def cii(type_code="380"):
    return f"""<?xml version="1.0" encoding="ISO-8859-1"?>
    <r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
    <r:ExchangedDocument><ID>E-17</ID><TypeCode>{type_code}</TypeCode>
      <IssueDateTime><DateTimeString format="102">20240301</DateTimeString></IssueDateTime>
    </r:ExchangedDocument><r:SupplyChainTradeTransaction>
    <IncludedSupplyChainTradeLineItem><AssociatedDocumentLineDocument>
      <LineStatusReasonCode>GROUP</LineStatusReasonCode></AssociatedDocumentLineDocument>
      <SpecifiedTradeProduct><Name>Parts</Name></SpecifiedTradeProduct>
    </IncludedSupplyChainTradeLineItem>
    <IncludedSupplyChainTradeLineItem>
      <SpecifiedTradeProduct><Name>Brake pads</Name></SpecifiedTradeProduct>
      <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>50</ChargeAmount>
      </NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
      <SpecifiedLineTradeDelivery><BilledQuantity>2</BilledQuantity></SpecifiedLineTradeDelivery>
      <SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation>
      <LineTotalAmount>100.00</LineTotalAmount></SpecifiedTradeSettlementLineMonetarySummation>
    </SpecifiedLineTradeSettlement></IncludedSupplyChainTradeLineItem>
    <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Acme &amp; Söhne</Name>
      <SpecifiedTaxRegistration><ID schemeID="FC">11/22</ID></SpecifiedTaxRegistration>
      <SpecifiedTaxRegistration><ID schemeID="VA">IT00000000001</ID></SpecifiedTaxRegistration>
      </SellerTradeParty><BuyerTradeParty><Name>Bolt Ltd</Name></BuyerTradeParty>
      <BuyerOrderReferencedDocument><IssuerAssignedID>PO-5</IssuerAssignedID>
    </BuyerOrderReferencedDocument></ApplicableHeaderTradeAgreement>
    <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
      <SpecifiedTradeSettlementPaymentMeans><PayeePartyCreditorFinancialAccount>
      <IBANID>{IBAN}</IBANID></PayeePartyCreditorFinancialAccount>
      </SpecifiedTradeSettlementPaymentMeans>
      <ApplicableTradeTax><CalculatedAmount>18.00</CalculatedAmount><BasisAmount>90.00</BasisAmount>
      <RateApplicablePercent>20</RateApplicablePercent></ApplicableTradeTax>
      <SpecifiedTradeAllowanceCharge><ChargeIndicator><Indicator>false</Indicator></ChargeIndicator>
      <ActualAmount>10.00</ActualAmount></SpecifiedTradeAllowanceCharge>
      <SpecifiedTradePaymentTerms><DueDateDateTime><DateTimeString>20240331</DateTimeString>
      </DueDateDateTime></SpecifiedTradePaymentTerms>
      <SpecifiedTradeSettlementHeaderMonetarySummation>
      <TaxBasisTotalAmount>90.00</TaxBasisTotalAmount>
      <TaxTotalAmount currencyID="SEK">200.00</TaxTotalAmount>
      <TaxTotalAmount currencyID="EUR">18.00</TaxTotalAmount>
      <GrandTotalAmount>108.00</GrandTotalAmount><DuePayableAmount>100.00</DuePayableAmount>
    </SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>
    </r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>""".encode("latin-1")


def zugferd_1():
    older = {
        "CrossIndustryInvoice": "CrossIndustryDocument",
        "ExchangedDocument": "HeaderExchangedDocument",
        "r:SupplyChainTradeT": "r:SpecifiedSupplyChainTradeT",
        "ApplicableHeaderTrade": "ApplicableSupplyChainTrade",
        "SpecifiedLineTrade": "SpecifiedSupplyChainTrade",
        "HeaderMonetary": "Monetary",
        "LineMonetary": "Monetary",
        "RateApplicable": "Applicable",
        "IssuerAssignedID": "ID",
    }
    content = cii()
    for new, old in older.items():
        content = content.replace(new.encode(), old.encode())
    return content


def fatturapa(*numbers):
    bodies = "".join(
        f"""<FatturaElettronicaBody><DatiGenerali><DatiGeneraliDocumento>
        <TipoDocumento>TD01</TipoDocumento><Divisa>EUR</Divisa><Data>2024-03-01</Data>
        <Numero>{number}</Numero></DatiGeneraliDocumento>
        <DatiOrdineAcquisto><IdDocumento>PO-5</IdDocumento></DatiOrdineAcquisto></DatiGenerali>
        <DatiBeniServizi><DettaglioLinee><Descrizione>Brake pads</Descrizione><Quantita>2</Quantita>
        <PrezzoUnitario>50</PrezzoUnitario><PrezzoTotale>100.00</PrezzoTotale></DettaglioLinee>
        <DettaglioLinee><Descrizione>Sconto</Descrizione><PrezzoTotale>-10.00</PrezzoTotale>
        </DettaglioLinee><DatiRiepilogo><AliquotaIVA>20</AliquotaIVA>
        <ImponibileImporto>90.00</ImponibileImporto><Imposta>18.00</Imposta></DatiRiepilogo>
        </DatiBeniServizi><DatiPagamento><DettaglioPagamento>
        <DataScadenzaPagamento>2024-03-31</DataScadenzaPagamento>
        <ImportoPagamento>100.00</ImportoPagamento><IBAN>{IBAN}</IBAN></DettaglioPagamento>
        </DatiPagamento></FatturaElettronicaBody>"""
        for number in numbers or ["E-17"]
    )
    return f"""<p:FatturaElettronica
    xmlns:p="http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2">
    <FatturaElettronicaHeader><CedentePrestatore><DatiAnagrafici><IdFiscaleIVA><IdPaese>IT</IdPaese>
    <IdCodice>00000000001</IdCodice></IdFiscaleIVA><Anagrafica>
    <Denominazione>Acme &amp; Söhne</Denominazione></Anagrafica></DatiAnagrafici>
    </CedentePrestatore><CessionarioCommittente><DatiAnagrafici><Anagrafica><Nome>Bolt</Nome>
    <Cognome>Ltd</Cognome></Anagrafica></DatiAnagrafici></CessionarioCommittente>
    </FatturaElettronicaHeader>{bodies}<Signature xmlns="http://www.w3.org/2000/09/xmldsig#"/>
    </p:FatturaElettronica>""".encode()
