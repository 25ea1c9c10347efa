"""Practice: unranked play with undo, slow motion and hints."""
