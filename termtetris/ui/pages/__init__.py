"""The two kinds of scene that every screen of text is built on: the page and the form, with their parts."""
