"""PDF files, whose structure has to be found again from where their letters stand."""

from manli.documents.pdf.opening import read_pdf

__all__ = ["read_pdf"]
