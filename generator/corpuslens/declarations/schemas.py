"""JSON Schemas for editors: `python -m corpuslens.declarations.schemas docs/schemas`."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema

from corpuslens.declarations.collection import Collection
from corpuslens.declarations.declaration import Declaration
from corpuslens.declarations.meanings import meanings


class _Described(GenerateJsonSchema):
    """Pydantic's `use_attribute_docstrings` would read the docstrings at every start."""

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        for name, meaning in meanings(schema["cls"], BaseModel).items():
            if meaning and name in described["properties"]:
                described["properties"][name]["description"] = meaning
        return described


def schemas() -> dict[str, str]:
    """The text of each schema, by file name."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    texts = {}
    for model in (Declaration, Collection):
        schema = dialect | model.model_json_schema(schema_generator=_Described)
        texts[f"{model.__name__.lower()}.json"] = json.dumps(schema, indent=1) + "\n"
    return texts


if __name__ == "__main__":
    for name, text in schemas().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8")
