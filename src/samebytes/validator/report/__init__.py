"""A run as a document (spec/schemas/report.schema.json), and the forms that it is shown in."""
