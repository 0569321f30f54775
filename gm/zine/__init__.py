"""A reader's view to text, HTML and a map."""
