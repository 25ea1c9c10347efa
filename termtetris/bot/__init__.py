"""The computer player. docs/bot.md explains how it thinks."""
