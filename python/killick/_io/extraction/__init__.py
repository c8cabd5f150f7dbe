"""Takes the text out of PDF, Word, HTML and mail, in processes that a bad file may end."""
