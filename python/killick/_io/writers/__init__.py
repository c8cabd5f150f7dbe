"""Writers of a labelled table as a new file, whatever format it came from."""
