// Works a case through the FHIR API with Medplum's client. Arguments: the server's origin and a token.
import assert from "node:assert/strict";

import { MedplumClient, createReference } from "@medplum/core";

const [baseUrl, accessToken] = process.argv.slice(2);
const client = new MedplumClient({ baseUrl, fhirUrlPath: "fhir", accessToken, cacheTime: 0, fetch });

const person = {
  resourceType: "Patient",
  identifier: [{ system: "urn:example:mrn", value: "MP1" }],
  gender: "female",
};
const patient = await client.createResourceIfNoneExist(person, "identifier=urn:example:mrn|MP1");
const again = await client.createResourceIfNoneExist(
  { ...person, active: true },
  "identifier=urn:example:mrn|MP1",
);
assert.equal(again.id, patient.id);
assert.equal((await client.searchOne("Patient", { identifier: "MP1" })).id, patient.id);

const specimen = await client.createResource({
  resourceType: "Specimen",
  subject: createReference(patient),
  accessionIdentifier: { value: "MEDPLUM-1" },
});
const stain = (name, value) => ({
  resourceType: "Observation",
  status: "final",
  specimen: createReference(specimen),
  code: { coding: [{ system: "urn:reflexd:finding", code: `IHC-${name}` }] },
  valueQuantity: { value },
});
const cea = await client.createResource(stain("CEA", 20));
const answer = await client.executeBatch({
  resourceType: "Bundle",
  type: "transaction",
  entry: [stain("GCDFP15", 0), stain("ER", 0), stain("CK7", 200)].map((resource) => ({
    resource,
    request: { method: "POST", url: "Observation" },
  })),
});
assert.deepEqual(
  answer.entry.map((entry) => entry.response.status),
  Array(3).fill("201 Created"),
);

const origin = (report) =>
  report.contained.find((each) => each.code.coding[0].code === "ovary-tree").valueCodeableConcept.text;
const report = await client.searchOne("DiagnosticReport", { patient: `Patient/${patient.id}` });
assert.equal(origin(report), "ovarian");

const corrected = await client.updateResource({ ...cea, status: "corrected", valueQuantity: { value: 280 } });
assert.equal(corrected.meta.versionId, "2");
assert.equal(origin(await client.readResource("DiagnosticReport", report.id)), "colorectal");
assert.deepEqual(await client.readVersion("DiagnosticReport", report.id, report.meta.versionId), report);
assert.equal(
  (await client.readHistory("DiagnosticReport", report.id)).entry.length,
  Number(report.meta.versionId) + 1,
);

await assert.rejects(
  client.createResource(stain("CK20", 900)),
  (error) => error.outcome.issue[0].severity === "error",
);
