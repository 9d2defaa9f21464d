// Checks a JSON array of FHIR resources on standard input with two validators, since each misses faults that the
// other finds. Prints a JSON array of the faults.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import { indexStructureDefinitionBundle, validateResource } from "@medplum/core";
import { readJson } from "@medplum/definitions";
import Ajv from "ajv";

indexStructureDefinitionBundle(readJson("fhir/r4/profiles-types.json"));
indexStructureDefinitionBundle(readJson("fhir/r4/profiles-resources.json"));

// The schema refers to two definitions that it lacks. Its choice between all resource types is slow to compile and
// gives unreadable errors, so nested resources are checked one by one instead.
const schema = readJson("fhir/r4/fhir.schema.json");
Object.assign(schema.definitions, { Resource: {}, integer64: {}, ResourceList: {} });
const ajv = new Ajv({ schemaId: "auto", logger: false });
ajv.addMetaSchema(createRequire(import.meta.url)("ajv/lib/refs/json-schema-draft-06.json"));
ajv.addSchema({ definitions: schema.definitions }, "fhir");

function* resourcesIn(value) {
  if (value === null || typeof value !== "object") return;
  if (value.resourceType) yield value;
  for (const child of Object.values(value)) yield* resourcesIn(child);
}

function* faultsOf(root) {
  try {
    validateResource(root);
  } catch (error) {
    yield `medplum: ${root.resourceType}: ${error.message}`;
  }
  for (const resource of resourcesIn(root)) {
    if (!ajv.validate(`fhir#/definitions/${resource.resourceType}`, resource)) {
      yield `schema: ${resource.resourceType}: ${ajv.errorsText()}`;
    }
  }
}

console.log(
  JSON.stringify(JSON.parse(readFileSync(0, "utf8")).flatMap((resource) => [...faultsOf(resource)])),
);
