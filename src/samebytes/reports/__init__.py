"""A command's findings as Markdown, HTML or JUnit, and the failures that a team has accepted."""
