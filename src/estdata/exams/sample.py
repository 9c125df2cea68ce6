"""A short, model-written Estonian paper with its key, in the task types of the state exams."""

from pathlib import Path

import pymupdf

_STYLE = """
* {font-family: sans-serif; font-size: 11pt} p {margin: 3pt 0} h2 {font-size: 12pt; margin: 14pt 0 2pt}
table {border-collapse: collapse; width: 100%} td, th {border: 0.5pt solid black; padding: 2pt 6pt; text-align: left}
.option {margin-left: 24pt} .plain td {border: none}
"""
_PAPER = """
<h2>Ülesanne 1</h2><p><b>Vali õige vastus. (3 punkti)</b></p>
<p>1.1. Milline neist loomadest magab talveund?</p>
<p class="option">A. ilves</p><p class="option">B. siil</p><p class="option">C. orav</p><p class="option">D. rebane</p>
<p>1.2. Milline neist on süsihappegaasi valem?</p>
<table class="plain"><tr><td>A. H<sub>2</sub>O</td><td>B. NH<sub>3</sub></td><td>C. CO<sub>2</sub></td>
<td>D. CH<sub>4</sub></td></tr></table>
<p>1.3. Mis on pindala ühik?</p>
<table class="plain"><tr><td>A. m<sup>2</sup></td><td>B. m<sup>3</sup></td><td>C. m/s</td><td>D. kg</td></tr></table>
<h2>Ülesanne 2</h2><p><b>Kas väide on õige või vale? (2 punkti)</b></p>
<table><tr><th></th><th>Väide</th><th>Õige</th><th>Vale</th></tr>
<tr><td>1.</td><td>Kuu tiirleb ümber Maa ja peegeldab Päikese valgust.</td><td></td><td></td></tr>
<tr><td>2.</td><td>Nahkhiir on lind.</td><td></td><td></td></tr></table>
<h2>Ülesanne 3</h2><p><b>Vali lünkadesse sobivad sõnad. Üks sõna jääb üle. (2 punkti)</b></p>
<p>Kevadel tulevad rändlinnud lõunast (1) ________. Nad ehitavad pesa ja (2) ________ sinna munad.</p>
<table><tr><td>A. munevad</td><td>B. ujuvad</td><td>C. tagasi</td></tr></table>
<h2>Ülesanne 4</h2><p><b>Leia igale elundile tema ülesanne. (2 punkti)</b></p>
<table class="plain"><tr><td>1. süda ......</td><td>A. seedib toitu</td></tr>
<tr><td>2. magu ......</td><td>B. pumpab verd</td></tr><tr><td></td><td>C. tajub valgust</td></tr></table>
<h2>Ülesanne 5</h2><p><b>Loe teksti ja vasta küsimusele. (1 punkt)</b></p>
<p>Raba saab vett ainult sademetest. Seal kasvab turbasammal, mille jäänustest tekib turvas. Turbakiht pakseneb
umbes ühe millimeetri aastas.</p>
<p>5.1. Kust saab raba vett?</p>
<p class="option">A. Jõgedest.</p><p class="option">B. Allikatest.</p><p class="option">C. Vihmast ja lumest.</p>
<h2>Ülesanne 6</h2><p><b>Selgita, miks on rabad looduskaitse all. (2 punkti)</b></p>
<p>..............................................................................................................</p>
"""
_KEY = """
<h2>HINDAMISJUHEND</h2>
<h2>Ülesanne 1</h2><p>1.1. B</p><p>1.2. C</p><p>1.3. A</p>
<h2>Ülesanne 2</h2><p>1. õige</p><p>2. vale</p>
<h2>Ülesanne 3</h2><p>1 – C, 2 – A</p>
<h2>Ülesanne 4</h2><p>1 – B, 2 – A</p>
<h2>Ülesanne 5</h2><p>5.1. C</p>
"""


def write_sample(folder: Path) -> list[Path]:
    """Write the paper and its key into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / "bioloogia_2024.pdf": _PAPER, folder / "bioloogia_2024_vastused.pdf": _KEY}
    for path, html in files.items():
        with pymupdf.open() as document:
            page = document.new_page()
            page.insert_text((70, 40), "Näidiseksam (keelemudeli kirjutatud)", fontsize=9)
            page.insert_htmlbox((70, 55, 525, 800), html, css=_STYLE)
            document.subset_fonts()
            # No new ID, so that the same sample has the same bytes.
            document.save(path, garbage=3, deflate=True, no_new_id=True)
    return list(files)
