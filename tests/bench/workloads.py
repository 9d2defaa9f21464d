"""Invented messages of each usual shape. SERIAL, CASE and TIME are placeholders that bench_load fills in."""

import base64
import json
import random
import textwrap
from pathlib import Path

from documents import pdf
from messages import COLON, INTACT, oru

SERIAL, CASE, TIME = "@" * 10, "#" * 10, "%" * 14
STAINS = """CK7 CK20 panCK EMA TTF1 p63 CDX2 GATA3 PAX8 ER PR S100 SOX10 MelanA INSM1 CD56 PSA Arginase1
            Inhibin CD3 CD20 CD30 CD117 SMA Desmin CD31 STAT6 OCT4""".split()
PROSE = (
    "Sections show an infiltrating tumour with glandular and solid areas in a desmoplastic stroma. The cells "
    "have pleomorphic nuclei and prominent nucleoli, and mitoses are readily found. The margins are clear."
)
STYLES = (Path(__file__).parents[1] / "reports/styles-9.jsonl").read_text().splitlines()
COLLECTED = "Collected: 14 Mar 2019"
rng = random.Random(2)


def message(results):
    return oru(f"S{CASE}", results, control_id=f"C{SERIAL}", sent=TIME)


def stain_results(count=12):
    return {
        f"IHC-{name}": rng.choice(["positive", "negative", "negative"]) for name in rng.sample(STAINS, count)
    }


def panel():
    return message(stain_results())


def synoptic():
    answers = {
        "Procedure": "Right hemicolectomy",
        "Tumor Site": rng.choice(["Cecum", "Ascending colon", "Sigmoid colon"]),
        "Histologic Type": rng.choice(["Adenocarcinoma", "Mucinous adenocarcinoma"]),
        "Histologic Grade": rng.choice(["G2, moderately differentiated", "G3, poorly differentiated"]),
        "Tumor Size": "4.5 cm",
        "Tumor Extent": "Invades muscularis propria",
        "Lymphovascular Invasion": "Not identified",
        "Margin Status": "All margins negative",
    }
    questions = {f"Q{n}^{question}^L": answer for n, (question, answer) in enumerate(answers.items())}
    return message(questions | (INTACT if rng.random() < 0.95 else {}))


def narrative(pages=2):
    positive, negative = (", ".join(rng.sample(half, 4)) for half in (STAINS[::2], STAINS[1::2]))
    text = (
        f"{PROSE} " * 10 * pages
        + f"The tumour cells are positive for {positive}, and negative for {negative}."
    )
    return message(
        {"22637-3^Final diagnosis^LN": "Liver, biopsy: adenocarcinoma.", "22635-7^Microscopy^LN": text}
    )


def genes(count):
    return message({f"CT-GENE{n}": round(rng.uniform(20, 35), 2) for n in range(count)})


def nuclei(count):
    rows = "".join(
        f"OBX|{n + 3}|NM|NUC-AREA^^99RFX|{n}|{rng.uniform(15, 60):.1f}|um2|||||F\r" for n in range(count)
    )
    return message({"SITE": "C54.1", "PROCEDURE": "cytology"}).replace("SPM|", rows + "SPM|")


def attachment(kilobytes):
    data = rng.randbytes(kilobytes * 512).hex()
    return message(COLON).replace("SPM|", f"OBX|9|ED|11526-1^^LN||^AP^PDF^Hex^{data}||||||F\rSPM|")


def numbered(text, name):
    """A message with its placeholders filled in, for sending without bench_load."""
    return text.replace(CASE, name).replace(SERIAL, name).replace(TIME, "20260302")


def written(number):
    """A model-written report in one of twelve house styles."""
    return (COLLECTED + "\n" + json.loads(rng.choice(STYLES))["text"].replace("26-", f"26-{number}")).encode()


def pdf_report(pages):
    lines = textwrap.wrap(f"{PROSE} " * 20, 90)
    last = [
        COLLECTED,
        "Cecum, biopsy: Adenocarcinoma.",
        f"MLH1, PMS2, MSH2 and MSH6 are intact. ({rng.random()})",
    ]
    return pdf(*[lines] * (pages - 1), lines + last)


def pdfs(count, pages):
    def attach():
        data = base64.b64encode(pdf_report(pages)).decode()
        return message({}).replace("SPM|", f"OBX|1|ED|11526-1^^LN||^AP^PDF^Base64^{data}||||||F\rSPM|")

    return [numbered(attach(), f"P{pages}X{n}") for n in range(count)]


def screens(count, pages):
    """Every sentence is one that the guard has to account for."""
    page = (
        "MLH1 and PMS2 are intact. Loss of MSH2 usually points to Lynch syndrome. The controls worked. " * 20
    )
    text = {"22637-3^Final diagnosis^LN": "Cecum, biopsy: Adenocarcinoma. " + page * pages}
    return [numbered(message(text), f"G{pages}X{n}") for n in range(count)]


def one_patient(count):
    return [oru(f"O{n}", COLON | INTACT, patient="ONE") for n in range(count)]


def bundle():
    def entry(number, resource, **request):
        request = {"method": "POST", "url": resource["resourceType"], **request}
        return {
            "fullUrl": f"urn:uuid:00000000-0000-4000-8000-{number:02}{SERIAL}",
            "resource": resource,
            "request": request,
        }

    patient = {
        "resourceType": "Patient",
        "identifier": [{"system": "urn:lab:mrn", "value": f"M{CASE}"}],
        "gender": "female",
        "birthDate": "1960-01-15",
    }
    entries = [entry(0, patient, ifNoneExist=f"identifier=urn:lab:mrn|M{CASE}")]
    subject = {"subject": {"reference": entries[0]["fullUrl"]}}
    specimen = {
        "resourceType": "Specimen",
        "accessionIdentifier": {"value": f"F{CASE}"},
        "collection": {"collectedDateTime": "2026-03-01"},
    }
    entries.append(entry(1, specimen | subject))
    for code, value in stain_results().items():
        observation = {
            "resourceType": "Observation",
            "status": "final",
            "code": {"coding": [{"system": "urn:reflexd:finding", "code": code}]},
            "valueString": value,
            "specimen": {"reference": entries[1]["fullUrl"]},
        }
        entries.append(entry(len(entries), observation | subject))
    return json.dumps({"resourceType": "Bundle", "type": "transaction", "entry": entries})


def table(rows):
    """Cases as a sheet, which also trains a discriminant."""
    lines = ["accession,origin,CK7,CK20,CEA,ER"]
    for n in range(rows):
        scores = [rng.randint(0, 150) + 120 * (n % 3 == column) for column in range(4)]
        lines.append(",".join([f"T{n}", "abc"[n % 3], *map(str, scores)]))
    return "\n".join(lines) + "\n"
