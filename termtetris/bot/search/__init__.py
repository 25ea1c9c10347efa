"""How the bot finds and rates the places for a piece."""
