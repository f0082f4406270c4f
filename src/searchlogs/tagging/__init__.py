"""From query text to tags: normal form, ontologies and their matcher."""
