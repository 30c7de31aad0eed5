"""Invented CVs as PDF and Word files."""

import zipfile
from io import BytesIO
from xml.sax.saxutils import escape

from reportlab.pdfgen.canvas import Canvas

TITLES = [
    "Tidal mixing in narrow estuaries",
    "Sediment budgets of a shrinking salt marsh",
    "Acoustic tracking of storm surges",
    "Dune growth after beach nourishment",
]
PAPERS = [
    f"A. Lima, M. Okafor and T. Berg. {title}. Journal of Coastal Studies, {12 + n}(2), {n + 1}1-{n + 1}9, {2021 - n}."
    for n, title in enumerate(TITLES)
]
TALK = "A. Lima and M. Okafor. Waves that nobody ordered. Coastal Society Meeting, Porto, 2020."
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
)


class Pdf:
    """Draws lines from the top of the page down."""

    def __init__(self, **options):
        self.file = BytesIO()
        self.canvas, self.y = Canvas(self.file, invariant=True, **options), 780

    def put(self, text, x=60, font="Times-Roman", size=10):
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self.y, text)
        return self

    def line(self, text, x=60, font="Times-Roman", size=10, gap=0):
        self.put(text, x, font, size)
        self.y -= 1.2 * size + gap
        return self

    def name(self):
        return self.line("ANA LIMA", font="Times-Bold", size=20).line("ana@lima.example, +44 20 7946 0000", gap=9)

    def heading(self, text):
        return self.line(text, font="Times-Bold", size=13, gap=4)

    def section(self, heading, entries):
        self.heading(heading)
        for entry in entries:
            self.line(entry, gap=7)
        return self

    def turn(self):
        self.canvas.showPage()
        self.y = 780
        return self

    def save(self):
        self.canvas.save()
        return self.file.getvalue()


def pdf_cv():
    pdf = Pdf().name().section("Education", ["PhD in Oceanography, Northfield University, 2015"])
    pdf.section("Publications", PAPERS).section("Invited Talks", [TALK])
    return pdf.section("Referees", ["Prof. Ivo Marsh, 4 Quay Street, Northfield"]).save()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(text, properties=""):
    return f"<w:p>{run(text, properties)}</w:p>"


def zipped(files):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def docx_files(publications=None):
    """Return the parts of a CV that has this markup under "Publications". The link `r:id="paper"` leads to a PDF."""
    body = paragraph("Ana Lima", '<w:sz w:val="40"/>') + paragraph("ana@lima.example")
    body += paragraph("Publications", "<w:b/>") + (publications or "".join(map(paragraph, PAPERS)))
    body += paragraph("Talks", "<w:b/>") + paragraph(TALK)
    return {
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            '<Relationship Id="paper" Type="hyperlink" Target="https://lima.example/tides.pdf"/></Relationships>'
        ),
    }


def docx_cv(publications=None):
    return zipped(docx_files(publications))
