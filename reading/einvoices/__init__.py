"""E-invoices: UBL, CII (ZUGFeRD, Factur-X) and FatturaPA. `files` is the way in."""
